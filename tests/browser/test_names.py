"""Names at an open table."""

from playwright.sync_api import expect

from tests.phones.chromium import sit_together
from tests.phones.states import SCREENS
from tests.support.players import PASSWORD


def test_a_new_name_reaches_the_other_phone_and_a_spectator(hasty_site, new_phone):
    mia, leo, granny = new_phone(), new_phone(), new_phone()
    sit_together(hasty_site.url, mia, leo)
    mia.resign()
    for name in ("Menu", "Let people watch", "Make a link"):
        mia.button(name).tap()
    expect(mia.button("Copy")).to_be_visible()
    granny.page.goto(mia.page.get_by_label("Link to watch").input_value())
    mia.button("Back to the game").tap()
    old = mia.page.locator(".far .name").inner_text()

    leo.page.goto(hasty_site.url + "/accounts/signup/")
    leo.page.get_by_label("Name", exact=True).fill("Leopold")
    leo.page.locator("[name=password1]").fill(PASSWORD)
    leo.page.locator("[name=guest_games][value=keep]").check()
    leo.button("Sign up").tap()

    expect(mia.result).to_contain_text("Leopold wins")
    expect(granny.page.locator(".comment")).to_contain_text("Leopold wins")
    for phone in (mia, granny):
        expect(phone.page.locator("html")).not_to_contain_text(old)
        assert "Leopold" in phone.page.title()
    for name in ("Menu", "Block or report", "Report this name"):
        mia.button(name).tap()
    expect(mia.page.locator("#safety")).to_contain_text("Thank you")
    assert hasty_site.sql("SELECT state FROM lobby_report WHERE name = 'Leopold'") == [("waiting",)]


def test_a_made_up_name_is_whole_where_there_is_room(scripted):
    phone, script = scripted(against="Leo")
    for screen in ("stalling", "rematch offered"):
        script.show(SCREENS[screen])
        cut = phone.page.locator(".board bdi").evaluate_all(
            """names => names.filter(name => {
                name.textContent = "Lucky Otter 47";
                const box = name.closest("td") ?? name;
                return box.scrollWidth > box.clientWidth;
            }).length"""
        )
        assert cut == 0, screen
