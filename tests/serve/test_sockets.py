"""What the server itself does to sockets, beneath the consumers."""

import json

import pytest

from games.table.timing import BURST_PINGS
from tests.support.players import open_table


@pytest.mark.parametrize("on_uvicorn", [False, True])
async def test_a_long_message_is_answered_and_a_huge_one_is_not_even_read(
    site, second_site, on_uvicorn
):
    host, _, table = open_table(site.url)
    player = await host.sit(table, url=(second_site if on_uvicorn else site).url, ready=False)

    await player.socket.send("x" * 16 * 1024)
    assert (await player.next("error"))["why"] == "too_big"

    await player.socket.send("x" * (16 * 1024 + 1))
    assert await player.close_code() == 1009
    assert len(player.received("error")) == 1


@pytest.mark.parametrize("on_uvicorn", [False, True])
async def test_messages_keep_their_order_however_they_are_framed(site, second_site, on_uvicorn):
    host, _, table = open_table(site.url)
    player = await host.sit(table, url=(second_site if on_uvicorn else site).url, ready=False)

    def play(card, **more):
        fields = {"type": "play", "card": card, "pile": 0, "on": "AS", **more}
        return json.dumps(fields, ensure_ascii=False)

    await player.socket.send(play("2C"))
    await (await player.socket.ping())
    await player.socket.send(play("3C", note="é"))
    await player.socket.send(play("4C"))
    await player.socket.send([play("5C")[:9], play("5C")[9:]])
    await player.socket.send(play("6C", note="x" * 200))
    await player.socket.send(play("7C"))

    await player.wait(lambda: len(player.received("refused")) == 6)
    assert [each["card"][0] for each in player.received("refused")] == list("234567")
    await player.close()


async def test_a_client_that_is_slow_to_answer_a_close_still_learns_its_code(site):
    host, _, table = open_table(site.url)
    slow = await host.sit(table, ready=False)
    await slow.until()
    slow.socket.transport.pause_reading()

    newer = await host.sit(table, ready=False)
    await newer.wait(lambda: len(newer.received("ping")) > BURST_PINGS)  # Up to 2 s later.
    for _ in range(3):
        await slow.send("ready")
    slow.socket.transport.resume_reading()

    assert await slow.close_code() == 4409
    await newer.close()
