"""Between rounds and after a match."""

from playwright.sync_api import expect

from tests.phones.phone import SMALL_LANDSCAPE
from tests.phones.states import (
    BETWEEN,
    COUNTDOWN,
    DRAWN,
    HOLDING,
    OVER,
    PAUSED_BY_ME,
    ROUNDS,
    TERMS,
)


def test_a_round_ends_with_its_winner_and_figures_and_the_next_deal_needs_no_tap(scripted):
    phone, script = scripted()
    script.update(**BETWEEN)
    expect(phone.result.get_by_role("heading")).to_have_text("You win the round!")
    expect(phone.result.locator("dd")).to_have_text(["7", "0:41", "23 ms"])
    expect(phone.page.locator("[data-announcer]")).to_contain_text("round! You lead")
    script.wait(2000)
    expect(phone.result).to_contain_text("Next deal in 2")
    script.update(**COUNTDOWN | {"round": 2, "score": [1, 0]})
    expect(phone.result).to_be_hidden()
    expect(phone.page.locator(".scores dd:visible")).to_have_text(
        ["2 of 6", "1\u20130", "0\u20131"]
    )


def test_a_race_of_under_a_millisecond_is_not_shown_as_a_tie(scripted):
    phone, _ = scripted(BETWEEN | {"rounds": [ROUNDS[0] | {"closest_ms": 0}]})
    expect(phone.result.locator("dd").last).to_have_text("<1 ms")


def test_a_match_ends_with_every_round_from_this_seats_side(scripted):
    phone, script = scripted(OVER | {"seat": 1})
    expect(phone.result.get_by_role("heading")).to_contain_text("wins the match")
    expect(phone.result).to_contain_text("Rounds 2\u20134 · Series 1\u20131")
    expect(phone.page.locator("[data-announcer]")).to_contain_text("wins the match. Rounds")
    rows = phone.result.locator("tbody tr:visible")
    expect(rows).to_have_count(0)
    script.idle()
    phone.tap(phone.result.get_by_text("Round by round"))
    expect(rows).to_have_count(6)
    expect(rows.nth(3).locator("td")).to_have_text(["4", "You", "11", "0:37", "8 ms"])


def test_the_sheet_and_the_bar_say_where_the_two_stand_over_all_their_tables(scripted):
    phone, script = scripted(OVER)
    meaning, bar = (phone.page.locator(each) for each in (".meaning", "[data-record] dd"))
    for changes, said in [
        ({"record": [5, 4, 0]}, "You take the lead: 5\u20134 overall"),
        ({"record": [4, 4, 2]}, "You draw level: 4\u20134 overall · 2 draws"),
        ({"record": [9, 2, 0], "seat": 1}, "You trail 2\u20139 overall"),
    ]:
        script.update(**changes)
        expect(meaning).to_have_text(said)
    expect(bar).to_have_text("2\u20139")

    script.update(record=[0, 1, 0])  # A void, which the table's own series does not follow.

    expect(meaning).to_be_empty()
    expect(bar).to_be_hidden()


def test_a_draw_can_be_settled_with_one_more_round(scripted):
    phone, script = scripted(DRAWN)
    script.press("Settle it: one more round")
    one_round = TERMS | {"rounds": 1}
    assert script.next("rematch")["terms"] == one_round

    script.update(rematch=[False, True], proposals=[None, one_round])

    expect(phone.result).to_contain_text("wants to settle it")
    expect(phone.button("Agree")).to_be_visible()
    script.show(OVER)
    expect(phone.page.locator(".settle")).to_be_hidden()


def test_an_opponent_who_is_signing_up_has_not_left_until_their_time_is_up(scripted):
    phone, script = scripted(OVER | {"here": [True, False], "signing_up": [None, 92_000]})
    expect(phone.result).to_contain_text("is signing up")
    script.idle(2_500)
    expect(phone.result).to_contain_text("has left the table")


def test_a_draw_and_an_abandoned_match_name_no_winner(scripted):
    phone, script = scripted(OVER | {"result": {"winner": None, "how": "played"}})
    expect(phone.result.get_by_role("heading")).to_contain_text("a draw")
    script.show({})
    script.update(phase="closed", result={"winner": None, "how": "abandoned"})
    expect(phone.result.get_by_role("heading")).to_have_text("Match abandoned")


def test_the_buttons_after_a_match_ignore_the_first_second_and_never_move(scripted):
    phone, script = scripted()
    script.update(**OVER)
    rematch = phone.result.locator("[data-part=rematch]")
    place = rematch.bounding_box()
    script.wait(600)
    phone.tap(phone.result.locator(".rematch a"))
    phone.tap(rematch)
    phone.page.keyboard.press("r")
    assert script.heard("rematch") == []

    script.wait(500)
    phone.page.keyboard.press("r")
    assert len(script.heard("rematch")) == 1
    for changes, offer in [
        ({"rematch": [True, False]}, "Waiting for Casual bot"),
        ({"rematch": [False, True], "reactions": [None, {"emote": "wow", "at": 90_000}]}, "wants"),
        ({"rematch": [False, False], "here": [True, False]}, "has left the table"),
        ({"phase": "closed"}, "This table has closed"),
    ]:
        script.update(**changes)
        expect(phone.result.locator("[data-part=offer]")).to_contain_text(offer)
        assert rematch.bounding_box() == place
    expect(rematch).to_be_disabled()


def test_an_offer_reads_as_one_sentence_on_a_phone_on_its_side(scripted):
    phone, _ = scripted(OVER | {"rematch": [False, True]}, against="Leo", size=SMALL_LANDSCAPE)
    assert phone.result.locator("[data-part=offer]").inner_text() == "Leo wants a rematch!"


def test_reactions_are_sent_shown_for_a_while_and_can_be_muted(scripted):
    phone, script = scripted(BETWEEN)
    script.press("Nice!")
    assert script.heard("react") == [{"type": "react", "emote": "nice"}]
    said = phone.page.locator(".said")
    script.update(reactions=[None, {"emote": "wow", "at": 90_000}])
    expect(said).to_have_text("Casual bot: Wow!")
    script.wait(3100)
    expect(said).to_be_empty()

    phone.button("Menu").click()
    script.press("Reactions")
    script.update(clock=95_000, reactions=[None, {"emote": "oops", "at": 95_000}])
    expect(said).to_be_empty()


def test_resigning_asks_first(scripted):
    phone, script = scripted()
    for answer, sent in [("Keep playing", 0), ("Yes, resign", 1)]:
        phone.button("Menu").tap()
        script.press("Resign")
        script.press(answer)
        script.update()
        expect(phone.page.get_by_role("dialog")).to_be_hidden()
        assert len(script.heard("resign")) == sent


def test_ready_and_one_moment_say_where_both_players_stand(scripted):
    phone, script = scripted(BETWEEN, against="Leo")
    script.press("One moment")
    script.update(until=None, holding=[True, False], claim=HOLDING["claim"] | {"seat": 1})
    expect(phone.result).to_contain_text("Leo can claim the match in 42 s")
    phone.button("Ready").tap()
    assert (len(script.heard("hold")), len(script.heard("ready"))) == (1, 1)

    script.show(HOLDING | {"claim": HOLDING["claim"] | {"at": 91_000}})
    expect(phone.result).to_contain_text("Leo needs a moment")
    script.wait(1000)
    script.press("Claim the match")
    assert script.next("claim")


def test_the_menu_and_how_to_play_pause_a_game_with_a_bot_until_they_close(scripted):
    phone, script = scripted()
    address = phone.page.url
    phone.button("Menu").tap()
    script.update(**PAUSED_BY_ME)
    script.press("How to play")
    expect(phone.page.get_by_role("dialog", name="How to play")).to_be_visible()
    assert (len(script.heard("hold")), script.heard("ready"), phone.page.url) == (1, [], address)

    script.press("Play")

    assert script.next("ready")


def test_the_menu_does_not_pause_a_person(scripted):
    phone, script = scripted(against="Leo")
    phone.button("Menu").tap()
    script.press("Back to the game")

    assert script.heard("hold") + script.heard("ready") == []


def test_closing_the_menu_leaves_one_moment_standing(scripted):
    phone, script = scripted(BETWEEN)
    script.press("One moment")
    script.update(until=None, holding=[True, False])

    phone.button("Menu").tap()
    script.press("Back to the game")
    expect(phone.page.get_by_role("dialog")).to_be_hidden()
    script.update()

    assert (len(script.heard("hold")), script.heard("ready")) == (1, [])


def test_no_dialog_stays_over_a_round_with_a_person(scripted):
    phone, script = scripted(against="Leo")
    for before, after in [(BETWEEN, COUNTDOWN), (COUNTDOWN, {})]:
        for dialog in phone.page.locator("dialog").all():
            script.show(before)
            dialog.evaluate("e => e.showModal()")
            script.show(after)
            assert not dialog.evaluate("e => e.open"), dialog.get_attribute("id")
