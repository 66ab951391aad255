"""Blocking and reporting without leaving the table."""

from playwright.sync_api import expect

from tests.phones.chromium import assert_usable, sit_together
from tests.phones.phone import SMALL_PHONE
from tests.phones.states import SCREENS


def test_a_guest_blocks_reports_and_unblocks_a_guest_from_the_menu(hasty_site, new_phone):
    mia, leo = new_phone(SMALL_PHONE), new_phone()
    sit_together(hasty_site.url, mia, leo)
    leo.resign()
    leo.button("Rematch").tap()
    expect(mia.result).to_contain_text("wants a rematch")
    dialog = mia.page.locator("#safety")

    for name in ("Menu", "Block or report", "Block"):
        mia.button(name).tap()
    expect(dialog).to_contain_text("This player is blocked")
    expect(mia.result).to_contain_text("No rematch this time")
    expect(leo.button("Rematch")).to_have_attribute("aria-pressed", "false")

    mia.page.route("**/report/", lambda route: route.fulfill(status=503), times=1)
    mia.button("Report this name").tap()
    expect(dialog).to_contain_text("Try again")
    mia.button("Report this name").tap()
    expect(dialog).to_contain_text("Thank you")
    assert_usable(mia)
    name = dialog.locator("h2").inner_text()
    assert hasty_site.sql(f"SELECT state FROM lobby_report WHERE name = '{name}'") == [("waiting",)]

    mia.button("Unblock").tap()
    expect(dialog).to_contain_text("not blocked any more")
    for name in ("Back to the game", "Rematch"):
        mia.button(name).tap()
    expect(leo.result).to_contain_text("wants a rematch")
    leo.button("Rematch").tap()
    mia.expect_phase("playing")


def test_only_an_offer_made_since_the_block_shows_that_it_was_lifted(scripted):
    phone, script = scripted(
        SCREENS["rematch offered"], against="Leo", answers={"/block/": [200, "{}"]}
    )
    phone.button("Menu").tap()
    script.press("Block or report")
    script.press("Block")
    expect(phone.page.locator("#safety")).to_contain_text("This player is blocked")

    script.wait(500)  # The table hears of the block later than the page does.
    script.update(rematch=[False, False])
    expect(phone.result).to_contain_text("No rematch this time")

    script.update(rematch=[False, True])
    expect(phone.result).to_contain_text("wants a rematch")
