"""The page's side of a link that drops, goes silent or is refused."""

import pytest
from playwright.sync_api import expect

from tests.phones.states import ABANDONED, AWAY, COUNTDOWN, HANDED_OVER, OVER, STALLING


def test_a_ping_is_answered_and_unknown_or_stale_messages_are_ignored(scripted):
    phone, script = scripted({"version": 5})
    script.send(type="ping", n=7)
    script.send(type="news", text="from a later server")
    script.update(version=4, piles=["2C", "2D"])
    assert script.heard("pong") == [{"type": "pong", "n": 7, "at": 90_000, "screen": 0}]
    assert phone.look()["piles"] == ["8S", "KD"]


def test_a_silent_socket_is_replaced_and_taps_made_meanwhile_are_dropped(scripted):
    phone, script = scripted()
    seven = phone.centre(phone.card("7H"))
    script.wait(4000)
    script.send(type="ping", n=1)
    script.wait(4900)
    expect(phone.status).to_be_hidden()
    script.wait(101)
    expect(phone.status).to_contain_text("Reconnecting")
    assert phone.look()["hand"] == [None] * 5
    phone.tap(seven)
    phone.page.keyboard.press("1")

    script.wait(250)
    phone.expect_phase("playing")
    assert (script.sockets, script.plays()) == (2, [])


def test_an_unanswered_play_is_not_sent_again_after_a_reconnect(scripted):
    phone, script = scripted()
    phone.tap("7H")
    script.close(4503)
    script.wait(250)
    expect(phone.card("7H")).to_be_visible()
    assert (script.sockets, len(script.plays())) == (2, 1)


def test_a_handover_reconnects_at_once_and_blames_nobody_until_time_away_counts(scripted):
    phone, script = scripted(against="Leo")
    script.greet_with(HANDED_OVER)
    script.close(4512)
    expect(phone.status).to_contain_text("The server needs a moment")

    script.wait(1)
    expect(phone.table).to_have_attribute("data-link", "open")
    expect(phone.status).to_contain_text("The server needs a moment")
    script.update(clock=script.state["clock"] + 10_000)
    expect(phone.status).to_contain_text("is away")


def test_past_a_limit_the_page_waits_before_it_tries_again(scripted):
    phone, script = scripted()
    script.close(4429)
    script.wait(9000)
    expect(phone.status).to_contain_text("The table is busy")
    script.wait(1000)
    expect(phone.status).to_be_hidden()


@pytest.mark.parametrize(
    ("code", "words", "tries"), [(4401, "signed out", 2), (4403, "your table", 1)]
)
def test_a_refused_socket_is_explained_and_given_up(scripted, code, words, tries):
    phone, script = scripted()
    script.refuse_with(code)
    script.close(code)
    script.wait(300)
    script.wait(6000)
    phone.lock_screen()
    phone.unlock_screen()
    expect(phone.status).to_contain_text(words)
    assert script.sockets == tries


def test_the_time_to_a_claim_counts_down_for_both_kinds(scripted):
    phone, script = scripted(AWAY)
    expect(phone.status).to_contain_text("You can claim the match in 42 s")
    script.wait(2000)
    expect(phone.status).to_contain_text("in 40 s")
    expect(phone.button("Claim the match")).to_be_hidden()

    script.show(STALLING)
    script.wait(3000)
    expect(phone.page.locator(".stall")).to_contain_text("Play or flip")
    expect(phone.page.locator(".stall").get_by_role("timer")).to_have_text("9 s")


def go_offline(script):
    script.refuse_with(4503)
    script.close(4503)


def come_back(script):
    script.refuse_with(None)
    script.phone.lock_screen()
    script.phone.unlock_screen()
    expect(script.phone.table).to_have_attribute("data-link", "open")


def test_a_player_who_has_dropped_out_sees_their_time_run_down_and_run_out(scripted):
    phone, script = scripted({"away_left": [12_000, 60_000]}, against="Leo")
    go_offline(script)
    script.wait(2000)
    expect(phone.status).to_contain_text("Leo can claim the match in 10 s")
    expect(phone.status).to_contain_text("adds up")
    script.wait(10_000)
    expect(phone.status).to_contain_text("Unless the server is down, your time away is used up")

    script.greet_with(COUNTDOWN | {"away_left": [0, 60_000]})
    come_back(script)
    expect(phone.page.locator(".time-away")).to_contain_text("used up")


def test_a_server_that_said_it_was_stopping_threatens_no_claim_however_long_it_takes(scripted):
    phone, script = scripted(against="Leo")
    script.refuse_with(4503)
    script.close(4512)
    expect(phone.status).to_contain_text("Paused")
    script.wait(70_000)
    expect(phone.status).to_contain_text("Reconnecting")
    expect(phone.status).to_contain_text("Your cards are safe")
    expect(phone.status).not_to_contain_text("claim the match")

    come_back(script)
    go_offline(script)
    expect(phone.status).to_contain_text("Leo can claim the match in")


def test_a_resignation_on_a_dead_link_is_shown_as_waiting_and_sent_again(scripted):
    phone, script = scripted(against="Leo")
    phone.button("Menu").tap()
    script.press("Resign")
    script.press("Yes, resign")
    expect(phone.status).to_contain_text("Resigning")
    go_offline(script)
    expect(phone.status).to_contain_text("resigned yet")

    come_back(script)

    assert len(script.heard("resign")) == 2
    script.update(phase="over", result={"winner": 1, "how": "resigned"})
    expect(phone.result).to_contain_text("You resigned")


def test_a_lost_request_is_not_carried_into_a_later_match(scripted):
    phone, script = scripted(OVER, against="Leo")
    script.press("Rematch")
    go_offline(script)
    script.greet_with({"match": 2})

    come_back(script)

    expect(phone.result).to_be_visible()
    assert len(script.heard("rematch")) == 1


def test_a_ban_is_named_and_not_tried_again(scripted):
    phone, script = scripted()
    script.update(**ABANDONED)
    script.send(type="error", why="banned", detail="")
    script.wait(6000)

    expect(phone.status).to_contain_text("An admin has banned it")
    assert script.sockets == 1


@pytest.mark.parametrize("result", [None, ABANDONED["result"], OVER["result"]], ids=str)
def test_a_table_that_an_admin_closed_says_so(scripted, result):
    phone, script = scripted()
    script.update(phase="closed", closed_by="staff", result=result)

    expect(phone.page.locator(".sheet:visible")).to_contain_text("An admin closed this table")


@pytest.mark.parametrize(
    ("pages_load", "words"), [(True, "something blocks the live link"), (False, "Check your Wi-Fi")]
)
def test_a_socket_that_never_opens_is_explained(site, new_phone, pages_load, words):
    phone = new_phone()
    phone.page.route_web_socket("**/ws/t/*/", lambda socket: socket.close(code=1011))
    if not pages_load:
        phone.page.route("**/healthz", lambda route: route.abort())

    phone.play_bot(site.url)

    expect(phone.status).to_contain_text(words)
