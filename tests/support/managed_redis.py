"""A Redis as a host provides it: a primary and a replica behind one address, on its own clock."""

import re
import time
from contextlib import ExitStack, closing

import redis

from tests.support.delay_line import DelayLine
from tests.support.machine import wait_until
from tests.support.servers import RedisServer

CLOCK_KEY = b"test:clock"
_READS_TIME = re.compile(rb"\$(\d+)(\r\n\s*local time = redis\.call\('TIME'\))")
_ADD_OFFSET = b" time[1] = time[1] + (redis.call('GET', '%s') or 0)" % CLOCK_KEY


class _Address(DelayLine):
    """Leads new connections to one server, and adds an offset to the time in scripts loaded."""

    def lead_to(self, port):
        self._target = port

    async def _take(self, reader, in_flight, _direction):
        data = True
        while data:
            data = await reader.read(65536)
            in_flight.put_nowait((time.monotonic(), _READS_TIME.sub(_add_offset, data)))


def _add_offset(match):
    return b"$%d%s%s" % (int(match[1]) + len(_ADD_OFFSET), match[2], _ADD_OFFSET)


class ManagedRedis:
    def __enter__(self):
        with ExitStack() as stack:
            self.primary = stack.enter_context(closing(RedisServer())).start()
            self.replica = stack.enter_context(closing(RedisServer())).start()
            self._address = stack.enter_context(_Address(self.primary.port))
            self.url = f"redis://127.0.0.1:{self._address.port}/0"
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def set_clock(self, offset_s):
        """Put the site's time this far from the machine's. True if it moved."""
        return int(ask(self.primary, "GETSET", CLOCK_KEY, offset_s) or 0) != offset_s

    def fail_over(self):
        """The two change places. Open connections stay on the demoted one."""
        ask(self.primary, "CONFIG SET", "repl-diskless-sync-delay", 0)
        ask(self.replica, "REPLICAOF", "127.0.0.1", self.primary.port)
        wait_until(self._replica_is_ready, "the replica to catch up")
        ask(self.primary, "FAILOVER")
        wait_until(lambda: ask(self.replica, "INFO")["role"] == "master", "the promotion")
        self.primary, self.replica = self.replica, self.primary
        self._address.lead_to(self.primary.port)

    def _replica_is_ready(self):
        primary, replica = ask(self.primary, "INFO"), ask(self.replica, "INFO")
        return (
            primary.get("slave0", {}).get("state") == "online"
            and replica["master_link_status"] == "up"
            and not (replica["aof_rewrite_in_progress"] or replica["aof_rewrite_scheduled"])
        )


def ask(server, *command):
    with redis.Redis.from_url(server.url) as client:
        return client.execute_command(*command)
