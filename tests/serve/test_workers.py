"""Which of a server's workers gets a table's sockets."""

import asyncio
import sys
import time
from pathlib import Path

import pytest

from speedsite.serving import siblings
from tests.support import faults
from tests.support.game import Game
from tests.support.machine import need
from tests.support.players import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux passes sockets on.")


@pytest.fixture(params=["daphne", "uvicorn"])
async def two_workers(request, reuse_site):
    need("redis")
    site = await asyncio.to_thread(reuse_site, "--workers", 2, "--server", request.param)
    await eventually(lambda: all(beat_of(pid).exists() for pid in site.worker_pids))
    return site


def beat_of(pid):
    lines = Path(f"/proc/{pid}/environ").read_text().split("\0")
    env = dict(line.partition("=")[::2] for line in lines)
    return Path(env[siblings.FOLDER], env[siblings.NUMBER])


def workers_of(game):
    """Those that hold the server's end of either seat's connection."""
    ports = tuple(f":{player.socket.local_address[1]:04X}" for player in game.players)
    rows = map(str.split, Path("/proc/net/tcp").read_text().splitlines())
    ends = {f"socket:[{row[9]}]" for row in rows if row[2].endswith(ports)}
    return {
        pid
        for pid in game.site.worker_pids
        if any(file.resolve().name in ends for file in Path(f"/proc/{pid}/fd").iterdir())
    }


async def test_both_seats_of_every_table_are_served_by_one_worker(two_workers):
    busy, tables = set(), 0
    while tables < 8 or len(busy) < 2:
        game = await Game.start(two_workers)
        await game.flip()
        [worker] = workers_of(game)
        await game.close()
        busy.add(worker)
        tables += 1
        assert tables < 40, "one worker gets every table"


async def test_a_worker_that_stands_still_is_passed_no_players(two_workers):
    game = await Game.start(two_workers)
    [owner] = workers_of(game)
    await game.close()

    with faults.stopped(owner):
        await eventually(lambda: time.time() - beat_of(owner).stat().st_mtime > siblings.HELD_UP_S)
        await game.come_back()
        await game.flip()

        assert workers_of(game) == set(two_workers.worker_pids) - {owner}
    await game.close()
