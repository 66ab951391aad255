"""A spectator's socket, on real servers."""

import asyncio
import contextlib
import json
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.conftest import QUICK_PLAY
from tests.live.test_access import KNOWN_FIELDS, refusal
from tests.support.delay_line import DelayLine
from tests.support.invariants import cards_in
from tests.support.players import Visitor, open_table, play_until, sign_up_staff
from tests.support.servers import RedisServer, Site

SEATS_OWN = {"hand", "goes_on", "solo", "record", "signing_up"}
PUBLIC_FIELDS = KNOWN_FIELDS["state"] - SEATS_OWN | {"type", "race"}


@pytest.fixture
async def watch():
    """watch(visitor, link) gives a spectator who has the first state, and leaves after the test."""
    spectators = []

    async def start(visitor, link, **options):
        spectators.append(spectator := await visitor.watch(link, **options))
        await spectator.until()
        return spectator

    yield start
    await asyncio.gather(*(spectator.close() for spectator in spectators))


@pytest.fixture
def stranger(site):
    return Visitor(site.url)


@pytest.fixture(scope="module")
def strict_site(prepared_data):
    """With the default limits, and where only a message can end a socket."""
    env = QUICK_PLAY | {"SPEED_RATE_LIMITS": "on", "SPEED_RECHECK_MS": 3_600_000}
    with (
        closing(RedisServer()) as store,
        closing(Site(prepared=prepared_data, REDIS_URL=store.start().url, **env)) as site,
    ):
        yield site.start()


def link_to(game):
    return game.visitors[0].share(game.table)


async def test_it_opens_for_staff_and_for_a_link_and_for_nobody_else(site, game, stranger, watch):
    outsider, page = Visitor(site.url), f"{game.table}watch/"
    others_link = outsider.share(outsider.go("/play/bot/")).partition("?")[2]

    assert await refusal(stranger, f"/ws{page}") == 4401
    assert await refusal(stranger, f"/ws{page}?link=%00%ff") == 4401
    assert await refusal(stranger, f"/ws{page}?{others_link}") == 4403
    for visitor in (outsider, game.visitors[0]):
        assert await refusal(visitor, f"/ws{page}") == 4403
    staff = sign_up_staff(site)
    assert await refusal(staff, "/ws/t/00000000-0000-0000-0000-000000000000/watch/") == 4403
    with pytest.raises(InvalidStatus, match="403"):
        await staff.open_socket(f"/ws{page}", origin="http://elsewhere.test")

    for spectator in (await watch(staff, page), await watch(stranger, link_to(game))):
        assert spectator.state["seat"] is None
        assert spectator.state["piles"] == game.players[0].state["piles"]


@pytest.mark.parametrize("apart", [False, True])
async def test_a_spectator_follows_a_whole_match_and_gets_no_hidden_card(
    site, second_site, start_game, stranger, watch, apart
):
    game = await start_game(site, rounds=3, jokers="on")
    spectator = await watch(stranger, link_to(game), url=second_site.url if apart else None)
    first_socket = game.players[0]
    await first_socket.close()
    await spectator.until(phase="paused")
    await game.sit(0)

    def is_over(state):
        return state["phase"] == "over"

    await asyncio.gather(
        game.players[1].keep_playing(is_over, think=0.02),
        game.players[0].keep_playing(is_over, cards=False),
    )
    await spectator.until(phase="over", result={"winner": 1, "how": "played"})

    seen = {state["version"]: state for state in game.players[1].received("state")}
    states = spectator.received("state")
    assert {message["type"] for message in spectator.messages} - {"names"} == {"state", "heartbeat"}
    assert {state["round"] for state in states} == {1, 2}
    assert [state["version"] for state in states] == sorted({state["version"] for state in states})
    for state in states:
        assert state.keys() == PUBLIC_FIELDS
        assert state["piles"] == seen[state["version"]]["piles"]
        assert cards_in(state) <= set(state["piles"])


async def test_both_players_are_told_how_many_watch_on_any_process(
    site, second_site, start_game, stranger, watch
):
    game = await start_game(site, (None, second_site.url))
    link = link_to(game)
    spectators = [await watch(stranger, link, url=url) for url in (None, second_site.url)]
    await game.both(watchers=2)

    for spectator in spectators:
        await spectator.close()

    await game.both(watchers=0)
    assert all(state["phase"] != "paused" for state in game.players[0].received("state"))


async def test_a_spectator_on_a_slow_link_is_never_measured(site, game, stranger, watch):
    with DelayLine(site.port, 600) as line:
        spectator = await watch(stranger, link_to(game), url=line.url)
        await game.both(watchers=1)
        await game.flip()
        state = await spectator.until(flips=1)
        await spectator.close()

    players_own = {each["version"]: each for each in game.players[0].received("state")}
    assert spectator.received("ping") == []
    assert state["window"] == players_own[state["version"]]["window"]
    assert (await game.stored()).window < 300


async def test_nothing_that_a_spectator_sends_reaches_the_table(game, stranger, watch):
    spectator = await watch(stranger, link_to(game))
    await game.flip()
    before = game.cards()
    card, top = game.players[0].state["hand"][0], game.players[0].state["piles"][0]
    messages = [
        *({"type": kind} for kind in ("ready", "hold", "resign", "claim", "rematch")),
        {"type": "flip", "flips": 1},
        {"type": "play", "card": card, "pile": 0, "on": top},
        {"type": "pong", "n": 1},
    ]
    frames = [*map(json.dumps, messages), "junk", "[" * 4_000, b"\xff"]

    for frame in frames:
        await spectator.socket.send(frame)
    await spectator.next("error", since=len(frames) - 1)

    assert {error["why"] for error in spectator.received("error")} == {"bad_message"}
    stored = await game.stored()
    assert (stored.phase, stored.deal.cards.asked) == ("playing", (False, False))
    assert game.cards() == before


async def test_one_who_floods_is_closed_while_play_goes_on(strict_site, start_game, watch):
    game = await start_game(strict_site)
    spectator = await watch(Visitor(strict_site.url), link_to(game))

    with contextlib.suppress(ConnectionClosed):
        for _ in range(1_000):
            await spectator.socket.send("junk")
    await game.flip()

    assert await spectator.close_code() == 4429


async def test_one_who_stops_reading_holds_up_nobody(site, start_game, stranger, watch):
    game = await start_game(site, rounds=3)
    stalled, reading = [await watch(stranger, link_to(game)) for _ in range(2)]
    stalled.socket.transport.pause_reading()

    await play_until(lambda state: state["phase"] == "over", *game.players)

    await reading.until(phase="over")
    assert stalled.state["phase"] == "playing"
    assert all(state["phase"] != "paused" for state in game.players[0].received("state"))
    stalled.socket.transport.resume_reading()


async def test_stopping_the_link_closes_its_sockets_on_every_process(
    strict_site, start_game, watch
):
    game, visitor = await start_game(strict_site), Visitor(strict_site.url)
    link = link_to(game)
    with closing(strict_site.twin("--server", "uvicorn")) as second:
        await asyncio.to_thread(second.start)
        by_link = [await watch(visitor, link, url=url) for url in (None, second.url)]
        staff = await watch(sign_up_staff(strict_site), f"{game.table}watch/")

        game.visitors[1].post(f"{game.table}unshare/")

        assert [await spectator.close_code() for spectator in by_link] == [4403, 4403]
    await game.flip()
    await staff.until(flips=1)
    assert await refusal(visitor, f"/ws{link}") == 4403


async def test_signing_out_closes_a_spectators_socket(strict_site, watch):
    staff, (_, _, table) = sign_up_staff(strict_site), open_table(strict_site.url)
    spectator = await watch(staff, f"{table}watch/")

    staff.go("/accounts/logout/")

    assert await spectator.close_code() == 4401


async def test_a_right_that_is_lost_with_no_message_closes_it_too(site, game, watch):
    spectator = await watch(sign_up_staff(site), f"{game.table}watch/")

    site.sql("UPDATE lobby_user SET is_staff = false WHERE username LIKE 'player%'")

    assert await spectator.close_code() == 4403


async def test_a_table_that_closes_says_so_and_ends_the_socket(site, stranger, seat, watch):
    host, _, table = open_table(site.url)
    spectator = await watch(stranger, host.share(table))
    assert spectator.state["phase"] == "waiting"

    await (await seat(host, table)).send("resign")

    assert await spectator.close_code() == 1000
    assert spectator.state["closed_by"] == "player"


async def test_a_quiet_table_still_sends_its_clock(game, stranger, watch):
    spectator = await watch(stranger, link_to(game))

    later = await spectator.next("heartbeat", since=1)

    assert later["clock"] > spectator.received("heartbeat")[0]["clock"]


async def test_the_default_limits_take_a_crowd_and_twenty_screens_from_one_address(
    strict_site, start_game, watch
):
    game, visitor = await start_game(strict_site), Visitor(strict_site.url)
    link, owner = link_to(game), Visitor(strict_site.url)
    others = [owner.share(owner.go("/play/bot/")) for _ in range(8)]

    crowd = [await watch(visitor, link) for _ in range(200)]
    screens = [await watch(visitor, other) for _ in range(20) for other in others]
    await game.both(watchers=200)
    await game.flip()

    for spectator in crowd:
        await spectator.until(flips=1)
    assert not any(screen.closed for screen in screens)
