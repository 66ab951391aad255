"""The admin's Health page, with real faults on a site of several workers."""

import asyncio
import os
import signal
import sqlite3
import time
from contextlib import closing

from tests.support.machine import wait_until
from tests.support.players import Visitor, eventually, sign_up_staff


def reader_of(site):
    """A function that tells whether the page says all these things."""
    boss = sign_up_staff(site)
    site.sql("UPDATE lobby_user SET is_superuser = true")

    def says(*words, page="/admin/stats/health/"):
        text = boss.get(page).text
        return all(each in text for each in words)

    return says


def test_one_server_reports_anothers_stall_and_crash_and_the_loss_of_redis(
    start_site, redis_server
):
    site = start_site(REDIS_URL=redis_server.url)
    says = reader_of(site)
    assert says("store of live tables answers", "Stalls of a worker")
    with closing(site.twin()) as other:
        [worker] = other.start().worker_pids
        os.kill(worker, signal.SIGSTOP)
        time.sleep(1.5)  # The stall itself.
        os.kill(worker, signal.SIGCONT)
        wait_until(lambda: says("The longest took", page="/admin/"), "the stall", every=0.3)

        os.kill(worker, signal.SIGKILL)
        wait_until(lambda: says("1 \u00d7 A worker, with status -9"), "the crash", every=0.3)

    redis_server.stop()
    wait_until(lambda: says("does not answer", "Pauses of all play"), "the outage", every=0.3)


async def test_a_locked_database_shows_while_it_lasts_and_afterwards(start_site):
    site = start_site(PATH="", SPEED_DATABASE_TIMEOUT_MS=300)
    says, guest = reader_of(site), Visitor(site.url)
    player = await guest.sit(guest.go("/play/bot/", level="patient"))
    await player.until(phase="playing")

    with closing(sqlite3.connect(site.data_dir / "speed.sqlite3")) as holder:
        holder.execute("BEGIN IMMEDIATE")
        await player.send("resign")
        assert (await asyncio.to_thread(Visitor(site.url).post, "/play/bot/")).status_code == 503
        now = "database is locked", "waiting to be saved: 1.", "503 in the last 24 hours: 1."
        await eventually(lambda: says(*now), "the lock")

    await eventually(lambda: says("takes writes.", "no result is waiting", "Failed tries"), "calm")
    kinds = {("unavailable",), ("waited",)}
    await eventually(lambda: kinds <= {*site.sql("SELECT kind FROM stats_incident")}, "the rows")
    await player.close()
