"""Several players on one device, and one player on several."""

from playwright.sync_api import expect

from tests.phones.chromium import assert_usable

LEFT_HANDED = ".table[data-left-handed]"


def add(phone, site, nickname):
    phone.page.goto(f"{site.url}/accounts/switch/")
    phone.page.get_by_role("link", name="Add a player").tap()
    phone.page.locator("[name=nickname]").fill(nickname)
    phone.button("Add and play").tap()
    expect(phone.page.locator("header .player")).to_contain_text(nickname)


def switch(phone, name):
    phone.page.locator("header .player").tap()
    phone.button(name).tap()
    expect(phone.page.locator("header .player")).to_contain_text(name)


def test_a_switch_closes_the_table_in_another_tab_and_loses_nothing(site, new_phone):
    tablet = new_phone()
    for nickname in "Ann", "Ben":
        add(tablet, site, nickname)
    table = new_phone(tab_of=tablet)
    table.play_bot(site.url)
    table.expect_phase("playing")
    table.tap_control("Menu")
    with table.page.expect_response(
        lambda response: "leftHanded" in (response.request.post_data or "")
    ):
        table.page.get_by_label("Left-handed").tap()
    table.page.wait_for_function("() => !Object.keys(localStorage).join().includes('leftHanded')")

    switch(tablet, "Ann")

    expect(table.page.get_by_text("This table is for another player")).to_be_visible()
    tablet.button("Play the bot").tap()
    expect(tablet.page.locator("#rules")).to_be_visible()  # Only Ben has been taught.
    expect(tablet.page.locator(LEFT_HANDED)).to_have_count(0)

    table.button("Ben").tap()

    expect(table.page.locator(LEFT_HANDED)).to_be_visible()
    expect(tablet.page.get_by_text("This table is for another player")).to_be_visible()


def test_a_setting_that_could_not_be_sent_waits_for_its_own_player(site, new_phone):
    tablet = new_phone()
    for nickname in "Di", "Ed":
        add(tablet, site, nickname)
    tablet.page.route("**/table-settings/", lambda route: route.abort())
    tablet.play_bot(site.url)
    tablet.expect_phase("playing")
    tablet.tap_control("Mute")
    mute = tablet.page.locator("[data-mute]")
    expect(mute).to_have_attribute("aria-pressed", "true")

    for name, is_muted in ("Di", "false"), ("Ed", "true"):
        tablet.page.goto(site.url)
        switch(tablet, name)
        tablet.button("Play the bot").tap()
        tablet.expect_phase("playing")
        expect(mute).to_have_attribute("aria-pressed", is_muted)


def test_a_code_signs_in_a_second_phone_and_the_first_can_sign_it_out(site, new_phone):
    first, second = new_phone(), new_phone()
    add(first, site, "Cy")
    first.page.goto(f"{site.url}/accounts/picture/")
    for choice in "Teal", "Crab":
        first.page.get_by_label(choice).tap()
    assert_usable(first)
    first.button("Save").tap()
    first.page.locator("header .player").tap()
    assert_usable(first)
    first.page.get_by_role("link", name="My name and devices").tap()
    first.button("Play on another device").tap()
    second.page.goto(site.url)
    second.page.locator("#code").fill(first.page.locator(".code").inner_text().lower())
    second.button("Go").tap()

    second.page.get_by_role("button", name="Yes, that").tap()

    expect(second.page.locator("header [data-colour=teal][src*=crab]")).to_be_visible()
    expect(first.page.get_by_text("Your code was used")).to_be_visible()
    first.page.get_by_role("link", name="Your devices").tap()
    first.button("Sign out").tap()
    expect(second.page.get_by_text("You have been signed out")).to_be_visible()
