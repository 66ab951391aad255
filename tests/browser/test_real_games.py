"""Real browsers against the real server."""

import re
from uuid import UUID

from playwright.sync_api import expect

from tests.phones.chromium import sit_together
from tests.phones.phone import SMALL_PHONE
from tests.phones.thumbs import flip_until_a_card_fits, play_until_both_have_played, win_round
from tests.support.delay_line import DelayLine
from tests.support.machine import wait_until


def test_two_phones_play_a_match_by_touch_and_start_the_rematch(hasty_site, new_phone):
    site = hasty_site
    host, friend = phones = new_phone(), new_phone(SMALL_PHONE)
    sit_together(site.url, host, friend, rounds=3, handicap=-12)
    winners = [0, 0]
    for seat in winners:
        win_round(phones[seat], phones[1 - seat])

    expect(host.result.get_by_role("heading")).to_have_text("You win the match!")
    expect(friend.result).to_contain_text("Rounds 0\u20132 · Series 0\u20131")
    for phone in phones:
        phone.tap_control("Round by round")
    shown = [
        [row.locator("td").all_inner_texts() for row in phone.result.locator("tbody tr").all()]
        for phone in phones
    ]
    for seat, rows in enumerate(shown):
        assert [row[1] == "You" for row in rows] == [winner == seat for winner in winners]

    host.button("Rematch").tap()
    expect(friend.result).to_contain_text("wants a rematch")
    friend.button("Rematch").tap()
    for phone in phones:
        phone.expect_phase("playing")
    expect(host.page.locator(".scores dd:visible")).to_have_text(["1 of 3", "0\u20130", "1\u20130"])

    match = host.page.request.get(f"{site.url}/history/export.json").json()["matches"][-1]
    saved = [(r["winner"], max(r["left"]), r["ms"]) for r in match["rounds"]]
    query = f"""
        SELECT r.winner, left_0 + left_1, duration_ms
        FROM games_round r JOIN games_match m ON m.id = match_id
        WHERE series_id = '{UUID(match["series"]).hex}' ORDER BY r.number"""
    assert (match["score"], site.sql(query)) == ([2, 0], saved)
    assert [winner for winner, _, _ in saved] == winners
    for rows in shown:
        for (_, _, left, time, _), (_, saved_left, ms) in zip(rows, saved, strict=True):
            minutes, seconds = map(int, time.split(":"))
            assert int(left) == saved_left
            assert abs(60 * minutes + seconds - ms / 1000) <= 0.5


def test_a_newcomer_on_plain_http_is_playing_the_bot_in_two_taps(hasty_site, new_phone):
    phone = new_phone(newcomer=True, reduced_motion="no-preference")
    phone.play_bot(f"http://cards.test:{hasty_site.port}")
    phone.button("Play").tap()
    assert phone.page.evaluate("isSecureContext") is False
    play_until_both_have_played(phone)
    phone.resign()
    expect(phone.result).to_contain_text("You resigned")
    phone.button("Rematch").tap()
    expect(phone.page.locator("[data-series]")).to_have_text("0\u20131")
    phone.expect_phase("playing")


def test_on_a_slow_link_a_card_moves_before_the_server_has_it(site, new_phone):
    near, far = new_phone(), new_phone()
    with DelayLine(site.port, 150) as line:
        sit_together(site.url, near, far, friend_url=line.url)
        # On a busy machine, the screen's own delay adds to it.
        at_least_150, link = r"(1[5-9]\d|[2-9]\d\d|\d{4})\sms", near.page.locator(".far .link")
        expect(link).to_have_accessible_name(re.compile(f"Delay: {at_least_150}"))
        link.tap()  # Past 300 ms, the figure is shown only when asked for.
        expect(link).to_have_text(re.compile(at_least_150))
        card = flip_until_a_card_fits(far, near)

        line.freeze()
        far.tap(card)
        assert card in far.look()["piles"]
        assert card not in near.look()["piles"]
        line.thaw()
        expect(near.page.locator(f".pile[data-card='{card}']")).to_be_visible()

        before = far.look()["piles"]
        line.cut()
        expect(near.page.locator(".far [data-left]")).to_have_text("19")
        wait_until(lambda: far.look()["piles"] == before and None not in far.look()["hand"])
