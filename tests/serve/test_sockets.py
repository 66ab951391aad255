"""What the server itself does to sockets, beneath the consumers."""

import asyncio

from tests.support.players import open_table


async def test_a_long_message_is_answered_and_a_huge_one_is_not_even_read(site):
    host, _, table = open_table(site.url)
    player = await host.sit(table, ready=False)

    await player.socket.send("x" * 16 * 1024)
    assert (await player.next("error"))["why"] == "too_big"

    await player.socket.send("x" * (16 * 1024 + 1))
    await player.close_code()
    assert len(player.received("error")) == 1


async def test_sigterm_in_the_middle_of_play_is_a_clean_stop(start_site):
    site = start_site()
    host, friend, table = open_table(site.url)
    players = [await host.sit(table), await friend.sit(table)]
    await players[0].until(phase="playing")

    assert await asyncio.to_thread(site.stop) == 0
    for player in players:
        assert await player.close_code() != 1000, "1000 tells a phone not to come back"
    assert "WARNING" not in site.output
    assert "ERROR" not in site.output
