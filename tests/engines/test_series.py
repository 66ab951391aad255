"""Two engines at one table."""

from tests.phones.phone import SMALL_PHONE
from tests.phones.thumbs import win_round
from tests.support.machine import wait_until

WINNERS = [0, 1, 0]


def test_a_guest_in_webkit_and_a_friend_in_firefox_play_a_match_and_start_a_rematch(
    phone_with, engine_site
):
    host, friend = phones = phone_with("webkit"), phone_with("firefox")
    friend.resize(SMALL_PHONE)
    host.open("/")
    host.tap_control("Table options")
    host.tap_control(selector="label:has([name=rounds][value='3'])")
    host.tap_control("Play a friend")
    friend.join(host.wait_for("#link"))
    for phone in phones:
        phone.tap_control("Play", "#rules button")

    for seat in WINNERS:
        win_round(phones[seat], phones[1 - seat])

    host.wait_for(".result h2", "You win the match!")
    assert "Rounds 1\u20132" in friend.wait_for(".table[data-phase=over] .result header")
    friend.tap_control("Rematch")
    assert "wants a rematch" in host.wait_for(".offer:not(:empty)")
    host.tap_control("Rematch")
    for phone in phones:
        phone.expect_phase("playing")
    assert [phone.look()["series"] for phone in phones] == ["1\u20130", "0\u20131"]

    series = host.run("() => location.pathname").split("/")[2].replace("-", "")
    query = f"""
        SELECT r.winner FROM games_round r JOIN games_match m ON m.id = match_id
        WHERE series_id = '{series}' ORDER BY r.number"""
    wait_until(lambda: len(engine_site.sql(query)) == len(WINNERS), "the rounds to be saved")
    assert [winner for (winner,) in engine_site.sql(query)] == WINNERS
