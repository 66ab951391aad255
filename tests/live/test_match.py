"""Whole matches over real sockets, against a real Daphne and Redis."""

import asyncio

from tests.support.machine import wait_until
from tests.support.players import Visitor, open_table, play_until


def over(state):
    return state["phase"] == "over"


async def test_a_match_is_dealt_played_and_saved_round_by_round(game):
    await asyncio.gather(*(player.keep_playing(over) for player in game.players))

    state = game.players[0].state
    assert max(state["score"]) == 4 or state["score"] == [3, 3]
    wait_until(lambda: game.visitors[1].matches()[0]["ending"])
    [match] = game.visitors[0].matches()
    assert match["score"] == state["score"]
    assert match["winner"] == state["result"]["winner"]
    assert [(r["number"], r["winner"], r["left"], r["ms"]) for r in match["rounds"]] == [
        (number, r["winner"], r["left"], r["ms"]) for number, r in enumerate(state["rounds"], 1)
    ]
    for player in game.players:
        versions = [state["version"] for state in player.received("state")]
        assert versions == sorted(set(versions))


async def test_house_rules_are_played_and_a_rematch_changes_them(site, start_game):
    game = await start_game(site, rounds=1, jokers="on", same_rank="on")
    first, second = game.players
    await game.both(rules={"rounds": 1, "same_rank": True, "jokers": True}, left=[21, 21])
    await play_until(over, first, second)

    await second.send("rematch", terms={"rounds": 2})
    assert (await second.next("error"))["detail"] == "rounds must be 1, 3 or 6"
    await second.send("rematch", terms={"rounds": 3, "handicap": 12})
    offered = await first.until(lambda state: state["proposals"][1])
    await first.send("rematch", terms=offered["proposals"][1])

    await game.both(phase="playing", match=2, series=[1, 0], left=[32, 8])
    wait_until(lambda: len(game.visitors[0].matches()) == 2)
    saved = [(m["rules"]["rounds"], m["handicap"]) for m in game.visitors[0].matches()]
    assert saved == [(3, 12), (1, 0)]


async def test_both_pressing_rematch_twice_starts_one_match(game):
    await play_until(over, *game.players)

    await asyncio.gather(*(player.send("rematch") for player in game.players * 2))

    await game.both(phase="playing", match=2, series=[1, 0], score=[0, 0], rematch=[False, False])
    await game.flip()
    wait_until(lambda: len(game.visitors[0].matches()) == 2)
    assert [(m["number"], m["score"]) for m in game.visitors[0].matches()] == [
        (2, [0, 0]),
        (1, [4, 0]),
    ]


async def test_no_deal_starts_until_both_are_ready(site, seat):
    host, friend, table = open_table(site.url)
    first, second = await seat(host, table), await seat(friend, table, ready=False)

    state = await second.until(here=[True, True], ready=[True, False])
    assert (state["phase"], state["hand"], state["piles"]) == ("waiting", [None] * 5, [None] * 2)

    await second.send("ready")
    assert (await first.until(phase="countdown"))["piles"] == [None, None]


async def test_the_bot_plays_cards_and_accepts_a_rematch(site, seat):
    visitor = Visitor(site.url)
    player = await seat(visitor, visitor.go("/play/bot/", level="fierce"))

    await player.keep_playing(lambda state: state["left"][1] <= 18, cards=False)
    await player.send("resign")
    await player.until(phase="over", series=[0, 1])
    await player.send("rematch")

    await player.until(phase="playing", match=2)


async def test_a_silent_socket_pauses_play_but_stays_open(game):
    mute, polite = game.players
    hand = mute.state["hand"]
    mute.pong = False

    await polite.until(phase="paused", here=[False, True])
    await mute.next("ping", since=len(mute.received("ping")))
    mute.pong = True

    await game.both(phase="playing")
    assert mute.state["hand"] == hand
