"""A crowd of pages is rendered a few at a time, and one that hangs holds up no other."""

import asyncio

import pytest
from django.test import RequestFactory

from speedsite.http import handler
from tests.support.players import eventually


@pytest.fixture
async def ask(monkeypatch):
    """Its pages wait for `ask.answer`. `ask.begun` has their paths."""

    async def render(_, request):
        ask.begun.append(request.path)
        await ask.answer.wait()

    def ask(path, **headers):
        request = RequestFactory().get(path, headers=headers)
        return asyncio.create_task(pages.get_response_async(request))

    monkeypatch.setattr(handler.PageHandler, "_render", render)
    pages, ask.begun, ask.answer = handler.PageHandler(), [], asyncio.Event()
    return ask


async def test_pages_wait_their_turn_and_static_files_do_not(ask, monkeypatch):
    monkeypatch.setattr(handler, "TURN_S", 3_600)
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


async def test_a_poll_lets_a_later_page_go_first(ask, monkeypatch):
    monkeypatch.setattr(handler, "TURN_S", 3_600)
    monkeypatch.setattr(handler, "POLL_TRIES", 10_000)
    asked = [ask("/1"), ask("/2"), ask("/poll", x_live="poll"), ask("/3", x_live="1")]
    await eventually(lambda: len(ask.begun) >= 2)

    ask.answer.set()
    await asyncio.gather(*asked)

    assert ask.begun == ["/1", "/2", "/3", "/poll"]


async def test_a_poll_that_has_given_way_for_long_enough_keeps_its_place(ask, monkeypatch):
    monkeypatch.setattr(handler, "POLL_TRIES", 2)
    monkeypatch.setattr(handler, "POLL_TRY_S", 0)
    asked = [ask("/1"), ask("/2"), ask("/poll", x_live="poll")]
    await eventually(lambda: len(ask.begun) >= 2)

    asked += [ask(f"/{number}") for number in range(3, 9)]
    await eventually(lambda: "/poll" in ask.begun)

    assert ask.begun.index("/poll") < 6
    ask.answer.set()
    await asyncio.gather(*asked)
