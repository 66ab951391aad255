"""What must be true before the site serves: its tables exist and its static files are collected."""

import fcntl
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

_MIGRATION_LOCK = int.from_bytes(b"speed")


def prepare() -> None:
    migrate()
    if not settings.DEBUG:
        _collect_static()


def migrate(*, only_if_empty: bool = False) -> None:
    with _folder_lock(), _database_lock():
        if not (only_if_empty and MigrationRecorder(connection).has_table()):
            call_command("migrate", interactive=False, verbosity=0)


def _collect_static() -> None:
    with _folder_lock():
        stamp = Path(settings.STATIC_ROOT) / ".fingerprint"
        fingerprint = _static_fingerprint()
        if stamp.exists() and stamp.read_text() == fingerprint:
            return
        stamp.unlink(missing_ok=True)
        try:
            call_command("collectstatic", interactive=False, clear=True, verbosity=0)
        except (OSError, RuntimeError, ValueError) as error:
            raise CommandError(f"The static files cannot be collected: {error}") from error
        stamp.write_text(fingerprint)


def _static_fingerprint() -> str:
    found = (file for finder in get_finders() for file in finder.list([]))
    digest = hashlib.sha256()
    for name, source in sorted((name, storage.path(name)) for name, storage in found):
        digest.update(name.encode() + b"\0" + Path(source).read_bytes() + b"\0")
    return digest.hexdigest()


@contextmanager
def _folder_lock() -> Iterator[None]:
    """Servers that start together on one data folder take turns."""
    with (settings.DATA_DIR / "prepare.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def _database_lock() -> Iterator[None]:
    """So do servers that share nothing but a PostgreSQL database."""
    if connection.vendor != "postgresql":
        try:
            yield
        finally:
            connection.close()
        return
    # Outside the pool, which would retry for ten seconds and then hide why it could not connect.
    with connection.wrap_database_errors:
        guard = connection.Database.connect(  # type: ignore[attr-defined]
            **connection.get_connection_params(), autocommit=True
        )
    with guard:
        guard.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            connection.close()
            connection.close_pool()  # type: ignore[attr-defined]
