"""A crowd of pages is rendered a few at a time, and one that hangs holds up no other."""

import asyncio

import pytest

from speedsite.http import page_turns
from tests.support.players import eventually


@pytest.fixture
async def ask():
    """Its pages wait for `ask.answer`. `ask.begun` has their paths."""

    async def render(scope, receive, send):
        assert (await receive())["type"] == "http.request"
        ask.begun.append(scope["path"])
        await ask.answer.wait()
        await send({"type": "http.response.start"})

    def ask(path, x_live="", is_gone=False, send=lambda _: asyncio.sleep(0)):
        messages = asyncio.Queue()
        for kind in ["http.request"] + ["http.disconnect"] * is_gone:
            messages.put_nowait({"type": kind})
        scope = {"path": path, "headers": [(b"x-live", x_live.encode())]}
        return asyncio.create_task(pages(scope, messages.get, send))

    pages, ask.begun, ask.answer = page_turns.take_turns(render), [], asyncio.Event()
    return ask


async def test_pages_wait_their_turn_and_static_files_do_not(ask, monkeypatch):
    monkeypatch.setattr(page_turns, "TURN_S", 3_600)
    asked = [ask(path) for path in ("/1", "/2", "/3", "/4", "/static/a.css", "/healthz")]
    await eventually(lambda: len(ask.begun) >= 4)
    assert ask.begun == ["/1", "/2", "/static/a.css", "/healthz"]

    asked.pop(0).cancel()
    await eventually(lambda: len(ask.begun) >= 5)
    assert ask.begun[4:] == ["/3"]
    ask.answer.set()
    await asyncio.gather(*asked)


async def test_pages_that_hang_give_up_their_turns(ask):
    asked = [ask(f"/{number}") for number in range(5)]

    await eventually(lambda: len(ask.begun) == 5)

    ask.answer.set()
    await asyncio.gather(*asked)


async def test_a_page_whose_reader_has_gone_meanwhile_is_not_rendered(ask):
    asked = [ask("/1"), ask("/2"), ask("/gone", is_gone=True), ask("/3")]
    await eventually(lambda: len(ask.begun) >= 2)

    ask.answer.set()
    await asyncio.gather(*asked)

    assert ask.begun == ["/1", "/2", "/3"]


async def test_a_slow_reader_holds_no_turn(ask, monkeypatch):
    monkeypatch.setattr(page_turns, "TURN_S", 3_600)
    read = asyncio.Event()
    ask.answer.set()

    asked = [ask(f"/{number}", send=lambda _: read.wait()) for number in range(5)]

    await eventually(lambda: len(ask.begun) == 5)
    read.set()
    await asyncio.gather(*asked)


async def test_a_poll_lets_a_later_page_go_first(ask, monkeypatch):
    monkeypatch.setattr(page_turns, "TURN_S", 3_600)
    monkeypatch.setattr(page_turns, "POLL_TRIES", 10_000)
    asked = [ask("/1"), ask("/2"), ask("/poll", x_live="poll"), ask("/3", x_live="1")]
    await eventually(lambda: len(ask.begun) >= 2)

    ask.answer.set()
    await asyncio.gather(*asked)

    assert ask.begun == ["/1", "/2", "/3", "/poll"]


async def test_a_poll_that_has_given_way_for_long_enough_keeps_its_place(ask, monkeypatch):
    monkeypatch.setattr(page_turns, "POLL_TRIES", 2)
    monkeypatch.setattr(page_turns, "POLL_TRY_S", 0)
    asked = [ask("/1"), ask("/2"), ask("/poll", x_live="poll")]
    await eventually(lambda: len(ask.begun) >= 2)

    asked += [ask(f"/{number}") for number in range(3, 9)]
    await eventually(lambda: "/poll" in ask.begun)

    assert ask.begun.index("/poll") < 6
    ask.answer.set()
    await asyncio.gather(*asked)
