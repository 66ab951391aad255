"""Whatever a player's socket is sent, through the real consumer."""

import asyncio
import json
import logging
from random import Random

import pytest
from asgiref.testing import ApplicationCommunicator
from django.contrib.auth import get_user_model
from django.test import Client

from games.live import codec, consumer
from games.rules.pairs import BOTH
from games.series.opening import open_table
from games.table.view import view
from lobby.live.consumers import GuardedTableConsumer
from realtime import runtime
from tests.support.players import eventually

SIZES = [
    *("0", "1", "0.5", "1e-320", "1e-999", "1e18", "1e308", "1e999"),
    *(str(2**power + step) for power in (31, 53, 63, 64) for step in (-1, 0)),
    *("9" * 400, "0." + "0" * 400 + "1", "9" * 3_000),
]
NUMBERS = [sign + size for size in SIZES for sign in ("", "-")]
OTHERS = ["null", "true", '""', '"7H"', '"\\ud800"', '"\\u0000"', "[]", "{}", "[[1]]", "NaN"]
TERMS = {"rounds": 3, "jokers": True, "decider": False, "handicap": -2, "level": None}


class Phone:
    def __init__(self, table_id, cookie):
        headers = {b"host": b"localhost", b"origin": b"http://localhost", b"cookie": cookie}
        route = {"kwargs": {"table_id": table_id}}
        scope = {"type": "websocket", "url_route": route, "headers": [*headers.items()]}
        self.socket = ApplicationCommunicator(GuardedTableConsumer(), scope)
        self.heard = {"ping": {"n": 1}}

    async def sit(self):
        await self.socket.send_input({"type": "websocket.connect"})
        await eventually(lambda: self.latest("state"))

    async def send(self, text):
        await self.socket.send_input({"type": "websocket.receive", "text": text, "bytes": b""})
        await asyncio.sleep(0)

    def latest(self, kind):
        if self.socket.future.done():
            self.socket.future.result()
        while not self.socket.output_queue.empty():
            event = self.socket.output_queue.get_nowait()
            assert event["type"] != "websocket.close", event
            message = json.loads(event.get("text", '{"type": "accepted"}'))
            self.heard[message["type"]] = message
        return self.heard.get(kind)

    async def leave(self):
        await self.socket.send_input({"type": "websocket.disconnect"})
        await self.socket.wait()

    def sensible(self, rng):
        state, pile = self.latest("state"), rng.choice(BOTH)
        card, on = rng.choice(state["hand"] or [None]), (state["piles"] or [None] * 2)[pile]
        timed = [
            {"type": "play", "card": card, "pile": pile, "on": on},
            {"type": "flip", "flips": state["flips"]},
            {"type": "pong", "n": self.latest("ping")["n"]},
        ]
        rare = [
            *({"type": kind} for kind in ("ready", "hold", "claim", "resign", "rematch")),
            {"type": "rematch", "terms": TERMS},
            {"type": "hints", "shown": True},
            {"type": "react", "emote": "wow"},
        ]
        if rng.random() < (0.9 if state["phase"] == "playing" else 0.3):
            return rng.choice(timed) | {"at": state["clock"]}
        return rng.choice(rare)


def spoilt(value, rng, chance=0.0):
    """As JSON, in which any field may have been replaced."""
    if rng.random() < chance:
        return rng.choice(NUMBERS if rng.random() < 0.8 else OTHERS)
    if not isinstance(value, dict):
        return json.dumps(value)
    fields = (f'"{k}": {spoilt(v, rng, 0.6 if k == "at" else 0.1)}' for k, v in value.items())
    return "{" + ", ".join(fields) + "}"


@pytest.fixture
def seats(transactional_db, settings):
    """Two tables' worth."""
    settings.SPEED_COUNTDOWN_MS = settings.SPEED_INTERMISSION_MS = 0
    settings.SPEED_RATE_LIMITS = False
    found = []
    for names in ("ann", "bob"), ("cy", "di"):
        users = [get_user_model().objects.create_user(name) for name in names]
        table_id = str(open_table(users[0].pk, users[1].pk).pk)
        for user in users:
            (client := Client()).force_login(user)
            found.append((table_id, f"sessionid={client.session.session_key}".encode()))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
async def test_no_message_raises_or_spoils_a_table(seats, arbiter, monkeypatch, caplog, seed):
    monkeypatch.setattr(runtime, "start", lambda: asyncio.sleep(0, arbiter.process))
    monkeypatch.setattr(consumer, "arbiter_of", lambda process: arbiter)
    rng, phones = Random(seed), [Phone(*seat) for seat in seats]
    for phone in phones:
        await phone.sit()
    for phone in phones:
        await phone.send('{"type": "ready"}')
    await eventually(lambda: all(each.latest("state")["phase"] == "playing" for each in phones))
    beside = phones[2].latest("state")

    for _ in range(1_500):
        phone = rng.choice(phones[:2])
        text = spoilt(phone.sensible(rng), rng)
        await phone.send(text[: rng.randrange(len(text))] if rng.random() < 0.03 else text)

    for phone in phones[:2]:
        await phone.send(None)
        await eventually(lambda p=phone: "must be text" in p.latest("error")["detail"])
    await phones[2].send('{"type": "flip", "flips": 0}')
    await eventually(lambda: phones[2].latest("state")["asked"][0])
    assert phones[2].latest("state")["hand"] == beside["hand"]
    stored = codec.decode((await arbiter.store.load(seats[0][0])).data)
    assert all(view(stored, seat).version > 0 for seat in BOTH)
    for phone in phones:
        await phone.leave()
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
