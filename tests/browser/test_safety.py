"""Blocking and reporting without leaving the table."""

from playwright.sync_api import expect

from tests.browser.phone import SMALL_PHONE, assert_usable, sit_together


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

    for name in ("Unblock", "Back to the game", "Rematch"):
        mia.button(name).tap()
    leo.button("Rematch").tap()
    mia.expect_phase("playing")
