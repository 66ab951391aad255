"""A real PgBouncer in transaction mode, in front of a test's PostgreSQL."""

import contextlib
import subprocess

import psycopg

from tests.support.machine import free_port, is_listening, need, wait_until

POOL_SIZE = 3


@contextlib.contextmanager
def pooled(postgres, url):
    """Gives the URL of the same database through it. Each transaction gets the next connection."""
    port, name = free_port(), url.rpartition("/")[2]
    config = postgres.folder / f"pgbouncer-{port}.ini"
    config.write_text(
        f"[databases]\n{name} = host=127.0.0.1 port={postgres.port} user=speed\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = any\npool_mode = transaction\ndefault_pool_size = {POOL_SIZE}\n"
        "server_round_robin = 1\n"
    )
    config.chmod(0o644)
    process = subprocess.Popen([need("pgbouncer"), "--quiet", config], **postgres.run_as)
    try:
        wait_until(lambda: is_listening(port), "PgBouncer")
        through = f"postgres://speed@127.0.0.1:{port}/{name}"
        on_every_connection(through, "SELECT 1")  # With only one open, it would hide every fault.
        yield through
    finally:
        process.kill()
        process.wait()


def on_every_connection(url, query):
    with contextlib.ExitStack() as transactions:
        return [
            transactions.enter_context(psycopg.connect(url)).execute(query).fetchone()
            for _ in range(POOL_SIZE)
        ]
