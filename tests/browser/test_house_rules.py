"""House rules on the page. The hand starts as 7H 6C TD 4S AS, and the piles as 8S and KD."""

import re

import pytest
from playwright.sync_api import expect

from games.rules.handicap import CARDS_FOR_ONE_LEFT, MIN_EVIDENCE
from tests.phones.chromium import assert_usable
from tests.phones.phone import SMALL_PHONE
from tests.phones.states import HOUSE_TERMS, JOKERS, LONGEST_TERMS, OVER, SCREENS, TERMS
from tests.phones.thumbs import win_round


def test_the_page_plays_by_the_rules_in_the_state(scripted):
    phone, script = scripted({"piles": ["6S", "TH"], "hand": ["6C", "TD", "2C", "3C", "KC"]})
    phone.tap("6C")
    assert script.plays() == []

    script.wait(600)
    script.update(terms=HOUSE_TERMS)
    phone.tap("6C")
    script.update(piles=["6C", "XB"], hand=["XR", "TD", "2C", "3C", "KC"], left=[10, 12])
    script.wait(400)
    phone.tap("2C")
    phone.tap("XR")

    assert script.plays() == [("6C", 0, "6S"), ("2C", 1, "XB"), ("XR", 0, "6C")]


def test_how_to_play_and_the_score_bar_follow_the_rules(scripted):
    phone, script = scripted()
    jokers = phone.page.locator("#rules [data-rule=jokers]")
    expect(jokers).to_have_attribute("hidden", "")

    script.update(**JOKERS)

    expect(jokers).not_to_have_attribute("hidden", "")
    expect(phone.page.locator("[data-round]")).to_have_text("3 of 3")
    expect(phone.card("XR")).to_have_accessible_name("joker")


def test_how_to_play_at_the_table_tells_of_every_house_rule_in_force(scripted):
    phone, script = scripted(against="Leo")
    phone.button("Menu").tap()
    script.press("How to play")
    rules = ["Doubles", "Jokers", "Head start", "All six are played", "seventh round"]

    for terms, told in [(TERMS, []), (LONGEST_TERMS, rules)]:
        script.update(terms=terms)
        lesson = phone.page.locator("#rules").inner_text()
        assert [rule for rule in rules if rule in lesson] == told


def test_rematch_asks_for_the_terms_on_the_sheet_until_they_are_taken_back(scripted):
    phone, script = scripted(OVER, against="Leo")
    phone.page.locator(".after-match").evaluate(
        """e => e.innerHTML = '<button data-proposes-terms={"handicap":6}>Even it up</button>'"""
    )
    evened = TERMS | {"handicap": 6}

    script.press("Even it up")
    phone.button("Rematch").tap()  # Before the server has answered.
    script.update(rematch=[True, False], proposals=[evened, None])
    script.press("Rematch")
    assert [message.get("terms") for message in script.heard("rematch")] == [evened] * 3

    script.press("As before")
    assert script.heard("rematch")[-1] == {"type": "rematch"}


def test_the_patient_bot_comes_with_hints_and_tips(scripted):
    phone, script = scripted({"terms": TERMS | {"level": "patient"}})
    tip = phone.page.locator(".tip")
    expect(tip).to_have_text("7 goes on 8. Tap it!")
    expect(phone.page.locator(".hinted")).to_have_count(2)

    script.update(piles=["TS", "TH"])
    script.wait(3000)

    expect(tip).to_have_text("Nothing fits. Tap Flip!")


def test_terms_that_change_under_a_thumb_are_not_agreed_to(scripted):
    offer = OVER | {"rematch": [False, True]}
    phone, script = scripted(offer | {"proposals": [None, TERMS | {"handicap": 2}]}, against="Leo")
    script.wait(1100)
    script.update(proposals=[None, TERMS | {"handicap": 9}])

    phone.tap(phone.button("Agree"))
    assert script.heard("rematch") == []

    script.press("Agree")
    assert [message["terms"]["handicap"] for message in script.heard("rematch")] == [9]


@pytest.mark.parametrize("theirs", [None, TERMS | {"jokers": True}], ids=["plain", "proposal"])
def test_a_counter_offer_waits_for_the_other_player(scripted, theirs):
    offer = OVER | {"rematch": [False, True], "proposals": [None, theirs]}
    phone, script = scripted(offer, against="Leo")
    mine, proposal = TERMS | {"handicap": -4}, phone.page.locator(".proposal")

    script.update(rematch=[True, True], proposals=[mine, theirs])

    expect(phone.page.locator("[data-part=offer]")).to_contain_text("Waiting for")
    expect(proposal).to_contain_text("Head start for you: 4 cards")
    expect(phone.button("Agree")).to_be_hidden()

    script.update(proposals=[mine, TERMS | {"handicap": -2}])

    expect(proposal).to_contain_text("Head start for you: 2 cards")
    expect(phone.button("Agree")).to_be_visible()


def test_a_table_that_closes_has_no_terms_to_agree_to(scripted):
    phone, script = scripted(SCREENS["other terms offered"], against="Leo")
    expect(phone.button("Agree")).to_be_visible()

    script.update(phase="closed", closed_by="idle")

    expect(phone.button("Agree")).to_be_hidden()
    expect(phone.result.get_by_text("Round by round")).to_be_visible()


def test_a_harder_bot_has_its_name_while_the_button_for_it_is_still_there(scripted):
    phone, script = scripted(OVER | {"terms": TERMS | {"level": "casual"}})
    phone.page.locator(".after-match").evaluate(
        """e => e.insertAdjacentHTML("beforeend", '<button name="level" value="quick">')"""
    )

    script.update(terms=TERMS | {"level": "quick"})

    expect(phone.page.locator(".seat.far .name")).to_have_text("Quick bot")
    expect(phone.page).to_have_title(re.compile(" v .?Quick bot"))


def test_one_round_then_even_it_up_and_the_front_page_remembers(hasty_site, new_phone):
    cards = 0
    while cards < MIN_EVIDENCE:  # In a rare deal, the round is too close for any offer.
        parent, child = phones = new_phone(SMALL_PHONE), new_phone(SMALL_PHONE)
        parent.page.goto(hasty_site.url)
        line = parent.page.locator("#chosen-terms")
        line.tap()
        parent.page.get_by_role("radio", name="One round").check()
        parent.page.get_by_label("Doubles").check()
        expect(line).to_have_text("One round · Doubles")
        parent.button("Play a friend").tap()
        parent.page.wait_for_url("**/i/*/")
        child.join(parent.page.url)
        win_round(parent, child)
        child.expect_phase("over")
        # Usually the most, but the child may have to play cards for the parent to go on.
        cards = min(12, round(CARDS_FOR_ONE_LEFT * child.look()["left"][0]))

    child.button("Even it up").and_(child.page.locator("[data-armed]")).tap()
    expect(parent.page.locator(".proposal")).to_contain_text(f": {cards} cards")
    child.button("Rematch").tap()
    assert_usable(parent)
    parent.button("Agree").tap()

    for phone in phones:
        phone.expect_phase("playing")
    assert child.look()["left"] == [20 - cards, 20 + cards]
    expect(child.page.locator("[data-series]")).to_have_text("0\u20131")
    parent.page.goto(hasty_site.url)
    expect(line).to_have_text("One round · Doubles")
