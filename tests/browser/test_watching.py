"""Sharing a table and watching it, against the real server."""

from playwright.sync_api import expect

from tests.phones.chromium import assert_usable, sit_together
from tests.phones.phone import SMALL_PHONE
from tests.support.machine import wait_until


def test_a_player_shares_a_link_and_both_see_who_watches_until_it_is_stopped(site, new_phone):
    mia, leo, granny = new_phone(SMALL_PHONE), new_phone(), new_phone(SMALL_PHONE)
    sit_together(site.url, mia, leo)
    for name in ("Menu", "Let people watch", "Make a link"):
        mia.button(name).tap()
    expect(mia.button("Copy")).to_be_visible()
    assert_usable(mia)
    link = mia.page.get_by_label("Link to watch").input_value()
    mia.button("Back to the game").tap()

    granny.page.goto(link)
    granny.expect_phase("playing")
    for phone in (mia, leo):
        expect(phone.page.get_by_role("img", name="1 person is watching")).to_be_visible()
    mia.ask_to_flip()
    expect(granny.page.locator(".comment")).to_contain_text("wants to flip")
    before = mia.look()["piles"]
    leo.ask_to_flip()
    piles = wait_until(lambda: (now := mia.look()["piles"]) != before and now)
    for index, card in enumerate(piles):
        expect(granny.pile(index)).to_have_attribute("data-card", card)
    faces = granny.page.locator("[data-face]").evaluate_all("all => all.map(e => e.dataset.face)")
    assert set(faces) <= {*before, *piles}
    assert_usable(granny)

    for name in ("Menu", "Let people watch", "Stop sharing"):
        leo.button(name).tap()
    expect(granny.page.locator(".comment")).to_contain_text("can\u2019t watch this table any more")
    expect(mia.page.locator(".watchers")).to_be_hidden()
    mia.expect_phase("playing")
