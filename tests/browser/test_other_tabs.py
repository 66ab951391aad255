"""A page stays true when the player signs in or out somewhere else."""

from playwright.sync_api import expect

from tests.browser.test_lobby import sign_up
from tests.support.players import PASSWORD

CODE = "Your recovery code"


def test_back_after_signing_out_shows_nothing_private(site, new_phone):
    phone = new_phone()
    name = sign_up(phone, site.url)
    for path in ("/how-to-play/", "/profile/", "/accounts/"):
        phone.page.goto(site.url + path)
        expect(phone.page.get_by_text(CODE).first).to_be_visible()
    with phone.page.expect_navigation():
        phone.button("Sign out").tap()

    for _ in range(4):
        phone.page.go_back()
        assert CODE not in phone.page.content()
        assert name not in phone.page.content()


def test_a_page_that_the_browser_kept_is_emptied(site, new_phone):
    phone = new_phone()
    sign_up(phone, site.url)
    phone.page.context.clear_cookies()

    left = phone.page.evaluate(
        "dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true})), "
        "document.body.innerText"
    )

    assert left == ""
    expect(phone.page.get_by_text("No account needed")).to_be_visible()


def test_an_open_front_page_learns_of_a_sign_out_from_another_device(site, new_phone):
    here, there = new_phone(), new_phone()
    name = sign_up(here, site.url)
    expect(here.page.get_by_text("Signed in as")).to_be_visible()
    there.page.goto(f"{site.url}/accounts/login/?next=/accounts/password/change/")
    there.page.locator("[name=login]").fill(name)
    there.page.locator("[name=password]").fill(PASSWORD)
    there.button("Sign in").tap()
    there.page.locator("[name=password1]").fill("green tea cups")
    there.page.locator("[name=password]").fill(PASSWORD)

    there.button("Save").tap()

    expect(here.page.get_by_text("You have been signed out")).to_be_visible()
    expect(here.page.get_by_text("Signed in as")).to_have_count(0)
    expect(there.page.get_by_text(CODE).first).to_be_visible()


def test_join_works_after_signing_up_in_another_tab(site, new_phone):
    host, friend = new_phone(), new_phone()
    friend.page.goto(host.invite(site.url))
    first, friend.page = friend.page, friend.page.context.new_page()
    name = sign_up(friend, site.url)
    friend.page = first

    friend.button("Join").tap()

    host.page.wait_for_url("**/t/*/")
    assert name in host.page.title()


def test_a_guest_plays_on_after_another_site_took_the_cookies(site, new_phone):
    phone = new_phone()
    phone.invite(site.url)
    phone.page.goto(site.url)
    for name in ("sessionid", "csrftoken"):
        phone.page.context.add_cookies([{"name": name, "value": "x" * 32, "url": site.url}])

    phone.button("Play the bot").tap()

    phone.expect_phase("playing")
    phone.page.goto(site.url)
    expect(phone.page.get_by_text("Your invites")).to_be_visible()


def test_forgot_your_password_keeps_the_name_just_typed(site, new_phone):
    phone = new_phone()
    phone.page.goto(f"{site.url}/accounts/login/?next=/friends/")
    phone.page.locator("[name=login]").fill("Zoë B")

    phone.page.get_by_role("link", name="Forgot your password?").tap()

    expect(phone.page.locator("[name=code]")).to_be_visible()
    expect(phone.page.locator("[name=login]")).to_have_value("Zoë B")
    expect(phone.page.locator("main [name=next]")).to_have_value("/friends/")


def test_an_open_admin_page_goes_too(site, new_phone):
    phone = new_phone()
    name = sign_up(phone, site.url)
    site.sql(f"UPDATE lobby_user SET is_staff = 1, is_superuser = 1 WHERE username = '{name}'")
    phone.page.goto(f"{site.url}/admin/lobby/user/")
    expect(phone.page.locator("#result_list")).to_be_visible()
    phone.page.context.clear_cookies()

    phone.page.evaluate("dispatchEvent(new Event('focus'))")

    phone.page.wait_for_url("**/admin/login/**")
