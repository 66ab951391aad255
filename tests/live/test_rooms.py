"""Rooms on real servers: the director's timer, races between processes, and kills."""

import asyncio
import contextlib
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from random import Random

import httpx
import pytest

from tests.support.machine import wait_until
from tests.support.players import Player, Visitor, eventually
from tests.support.room_players import RoomPlayer, playing, standings_given, standings_seen

PATIENCE_S = 180


class Night:
    def __init__(self, site, size, think=0.0, **terms):
        self.site, self.host = site, Visitor(site.url)
        self.path = self.host.go("/rooms/", **terms)
        self.players = [
            RoomPlayer(Visitor(site.url), self.path, f"P{n}", think=think) for n in range(size)
        ]

    def start(self):
        self.host.go(self.path + "start/")
        return self

    def state(self, visitor=None):
        """Empty while the server is down."""
        with contextlib.suppress(httpx.TransportError, ValueError):
            return (visitor or self.host).get(self.path + "state.json").json()
        return {}

    async def finished(self):
        def is_finished():
            return self.state().get("phase") == "finished"

        await asyncio.to_thread(wait_until, is_finished, "the podium", PATIENCE_S, every=0.3)
        return self.state()

    def pairings(self):
        return self.site.sql(f"""
            SELECT p.outcome, COUNT(*) FROM rooms_pairing p
            JOIN rooms_tournament t ON t.id = tournament_id JOIN rooms_room r ON r.id = room_id
            WHERE code = '{self.path.split("/")[2]}' GROUP BY p.outcome""")


@pytest.mark.parametrize(("kind", "matches"), [("round_robin", 10), ("knockout", 4)])
async def test_five_play_on_two_workers_after_many_taps_on_start(postgres_site, kind, matches):
    night = Night(postgres_site, 5, format=kind)
    with ThreadPoolExecutor(6) as thumbs:
        list(thumbs.map(lambda _: night.start(), range(6)))

    async with playing(night.players):
        state = await night.finished()

    assert night.pairings() == [("played", matches)]
    assert standings_given(state) == standings_seen(night.players)


async def test_killed_workers_and_a_restart_make_and_score_no_pairing_twice(start_site):
    site, rng = start_site("--workers", 2), Random()
    night = Night(site, 4, think=0.03).start()

    def scored():
        return dict(night.pairings()).get("played", 0)

    async with playing(night.players):
        for count in 1, 2:
            await eventually(lambda n=count: scored() >= n and site.worker_pids)
            await asyncio.sleep(rng.random())  # At any moment.
            os.kill(rng.choice(site.worker_pids), signal.SIGKILL)
        await eventually(lambda: scored() >= 4)
        site.kill()
        await asyncio.to_thread(site.start)
        state = await night.finished()

    assert night.pairings() == [("played", 6)]
    assert [line["played"] for line in state["standings"]] == [3] * 4
    assert sum(line["points"] for line in state["standings"]) == 12


async def test_players_who_never_come_hold_nobody_up_even_if_neither_does(reuse_site):
    site = reuse_site(SPEED_NO_SHOW_MS=4000)
    night = Night(site, 4, format="knockout").start()
    night.host = Visitor(site.url)  # The real one has gone.

    async with playing(night.players[:1]):
        state = await night.finished()

    assert sorted(night.pairings()) == [("both_out", 1), ("walkover", 1)]
    assert standings_given(state)["P0"] == (1, 1)


async def test_a_table_waits_for_a_locked_phone_until_the_host_calls_it(reuse_site):
    site = reuse_site(SPEED_NO_SHOW_MS=4000)
    night = Night(site, 2, format="knockout").start()
    (table,) = night.state()["tables"]
    present = await night.players[0].visitor.sit(table)

    await eventually(lambda: "data-asks" in night.host.get(night.path).text, "the limit to pass")
    await eventually(lambda: "P0</bdi> the win" in night.host.get(night.path).text)
    assert (present.state["phase"], present.state["ends_at"]) == ("waiting", None)
    [(absent,)] = site.sql("SELECT MAX(id) FROM rooms_member WHERE nickname = 'P1'")
    night.host.go(f"{night.path}players/{absent}/stop-waiting/")

    closed = await present.until(phase="closed", close_reason="no_show")
    assert closed["result"] == {"winner": closed["seat"], "how": "forfeited"}
    assert standings_given(await night.finished()) == {"P0": (1, 1), "P1": (1, 0)}
    await present.close()


async def test_the_screen_and_members_watch_until_one_is_removed(site):
    night = Night(site, 3).start()
    (table,) = night.state()["tables"]
    (idle,) = [each for each in night.players if not night.state(each.visitor)["table"]]
    screen, stranger = Visitor(site.url), Visitor(site.url)
    screen.get(night.path + "screen/")
    stranger.get(night.path)

    on_screen, member, refused = [
        Player(await visitor.open_socket(f"/ws{table}watch/"))
        for visitor in (screen, idle.visitor, stranger)
    ]

    assert await refused.close_code() == 4401
    for spectator in on_screen, member:
        assert "hand" not in await spectator.until(seat=None)
    [(member_id,)] = site.sql(f"SELECT MAX(id) FROM rooms_member WHERE nickname = '{idle.name}'")
    night.host.go(f"{night.path}players/{member_id}/remove/")
    assert await member.close_code() == 4403
    await on_screen.close()
    night.host.go(night.path + "end/")
