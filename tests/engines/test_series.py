"""Two engines at one table."""

from tests.browser.phone import SMALL_PHONE
from tests.engines.thumbs import win_round
from tests.support.machine import wait_until

ROUNDS_TO_WIN = 4


def win_match(winner, loser):
    for _ in range(ROUNDS_TO_WIN):
        win_round(winner, loser)
    winner.wait_for(".result h2", "You win the match!")
    assert "Rounds 0\u20134" in loser.wait_for(".table[data-phase=over] .result header")


def test_a_guest_in_webkit_and_a_friend_in_firefox_play_a_match_and_a_rematch(
    phone_with, engine_site
):
    host, friend = phones = phone_with("webkit"), phone_with("firefox")
    friend.resize(SMALL_PHONE)
    host.open("/")
    host.tap("Play a friend")
    friend.open(host.wait_for("#link"))
    friend.tap("Join")
    for phone in phones:
        phone.tap("Play", "#rules button")
    win_match(host, friend)

    friend.tap("Rematch")
    assert "wants a rematch" in host.wait_for(".offer:not(:empty)")
    host.tap("Rematch")
    win_match(friend, host)
    assert [phone.look()["series"] for phone in phones] == ["1\u20131"] * 2

    series = host.run("() => phone.page.location.pathname").split("/")[2].replace("-", "")
    query = f"""
        SELECT r.winner FROM games_round r JOIN games_match m ON m.id = match_id
        WHERE series_id = '{series}' ORDER BY m.number, r.number"""
    wait_until(lambda: len(engine_site.sql(query)) == 2 * ROUNDS_TO_WIN, "the rounds to be saved")
    assert engine_site.sql(query) == [(0,)] * ROUNDS_TO_WIN + [(1,)] * ROUNDS_TO_WIN
