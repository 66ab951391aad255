"""The daily deal over real sockets, and through real faults."""

import asyncio
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.support.players import Visitor, eventually


def is_over(state):
    return state["phase"] == "over"


def result(visitor):
    return visitor.get("/daily/result.json").json()


async def test_two_guests_get_the_same_cards_and_the_servers_time_is_kept(site, seat):
    visitors = Visitor(site.url), Visitor(site.url)
    players = [await seat(visitor, visitor.go("/play/daily/")) for visitor in visitors]
    await players[1].send("hints", shown=True)

    await asyncio.gather(*(player.keep_playing(is_over) for player in players))

    first, second = (
        list(dict.fromkeys(str([each["hand"], each["piles"]]) for each in player.received("state")))
        for player in players
    )
    assert first == second
    ms = players[0].state["rounds"][0]["ms"]
    assert ms > 2_000 * players[0].state["flips"]
    await eventually(lambda: result(visitors[0])["first_ms"] == ms)
    await eventually(lambda: "With hints" in visitors[1].get("/daily/").text)


@pytest.mark.parametrize("fault", ["stop", "kill", "lose Redis"])
async def test_a_fault_costs_no_time_and_not_the_attempt(reuse_site, module_redis, fault):
    site = reuse_site(REDIS_URL=module_redis.url)
    visitor = Visitor(site.url)
    player = await visitor.sit(table := visitor.go("/play/daily/"))
    run = f"SELECT 1 FROM practice_run WHERE series_id = '{table.split('/')[2].replace('-', '')}'"
    dealt = await player.until(phase="playing")
    await player.flip()
    before = await player.until(flips=1)
    await eventually(lambda: site.sql(f"{run} AND started_at IS NOT NULL"))

    await asyncio.to_thread(site.stop if fault == "stop" else site.kill)
    if fault == "lose Redis":
        module_redis.restart(empty=True)
    await asyncio.to_thread(site.start)
    player = await visitor.sit_when_possible(table)
    await player.send("ready")
    after = await player.until(phase="playing")

    expected = dealt if fault == "lose Redis" else before
    assert (after["hand"], after["piles"]) == (expected["hand"], expected["piles"])
    assert after["solo"]["ms"] - expected["solo"]["ms"] < 1_500
    await player.send("resign")
    await eventually(lambda: site.sql(f"{run} AND NOT counts"))
    await player.close()


def test_a_worker_keeps_the_machines_time_zone(start_site):
    """In whichever of these zones the day is not UTC's."""
    zone = "Pacific/Pago_Pago" if datetime.now(UTC).hour < 10 else "Pacific/Kiritimati"
    site = start_site(TZ=zone)

    before, day, after = (
        datetime.now(ZoneInfo(zone)),
        result(Visitor(site.url))["day"],
        datetime.now(ZoneInfo(zone)),
    )

    assert day in (str(before.date()), str(after.date()))
