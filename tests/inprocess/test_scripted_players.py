"""The players in tests/support miss no state, however the messages are bunched."""

import asyncio
import json

import pytest

from tests.support.players import Player

LAST_CARD = {
    "type": "state",
    "clock": 0,
    "phase": "playing",
    "match": 1,
    "round": 1,
    "piles": ["8S", "KD"],
    "hand": ["7H"],
}
WON = LAST_CARD | {"phase": "between", "hand": [None]}
DEALT_AGAIN = LAST_CARD | {"round": 2}


class Socket:
    """Shows the last card, and answers whatever it is sent with all of `answers` at once."""

    def __init__(self, *answers):
        self._answers, self._unread = answers, asyncio.Queue()
        self._unread.put_nowait(LAST_CARD)

    async def send(self, text):
        for answer in self._answers:
            self._unread.put_nowait(answer)

    async def close(self):
        self._unread.put_nowait(None)

    async def __aiter__(self):
        while message := await self._unread.get():
            yield json.dumps(message)


@pytest.mark.parametrize("answers", [(WON, DEALT_AGAIN), (DEALT_AGAIN,)], ids=["batch", "skipped"])
async def test_a_winning_card_that_is_dealt_again_has_been_played(answers):
    player = Player(Socket(*answers))
    await player.until()

    assert await player.play_and_wait("7H", 0) is None
    await player.close()


async def test_a_state_is_seen_though_the_next_comes_with_it():
    player = Player(Socket(WON, DEALT_AGAIN))
    await player.until()

    await player.play("7H", 0)

    assert await player.until(phase="between") == WON
    await player.close()
