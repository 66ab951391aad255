"""From sign-up to a challenge and a rematch, in two browsers."""

import secrets

from playwright.sync_api import expect

from tests.phones.chromium import assert_usable
from tests.phones.phone import SMALL_PHONE
from tests.support.players import PASSWORD, Visitor

SQUASHED = """[...document.querySelectorAll(".button.small")].filter(button => {
    const words = new Range();
    words.selectNodeContents(button);
    return words.getBoundingClientRect().width > button.clientWidth - 16;
}).map(button => button.outerHTML)"""


def sign_up(phone, url, stem="kid"):
    name = f"{stem}{secrets.randbelow(10**6)}"
    phone.page.goto(f"{url}/accounts/signup/")
    phone.page.locator("[name=username]").fill(name)
    phone.page.locator("[name=password1]").fill(PASSWORD)
    phone.page.locator("[name=password1]").press("Enter")
    phone.page.wait_for_url(f"{url}/")
    return name


def test_sign_up_befriend_challenge_play_and_rematch(hasty_site, new_phone):
    url = f"http://cards.test:{hasty_site.port}"
    mia, leo = phones = new_phone(SMALL_PHONE), new_phone(SMALL_PHONE, color_scheme="dark")
    mias, leos = (sign_up(phone, url) for phone in phones)

    mia.page.get_by_role("link", name="Add a friend").tap()
    mia.page.get_by_label("Their name").fill(leos.upper())
    mia.button("Add friend").tap()
    leo.button(f"Yes to {mias}").tap()
    expect(mia.page.locator("#people")).to_contain_text("Online")
    assert_usable(mia)

    mia.page.goto(url)
    mia.page.get_by_text("Table options").tap()
    mia.give_head_start("Them", 2)
    mia.button(f"Challenge {leos}").tap()
    expect(leo.page.locator("#people")).to_contain_text(f"Cards: {mias} 22, you 18")
    for phone in phones:
        assert_usable(phone)
    leo.button("Accept").tap()
    for phone in phones:
        phone.expect_phase("playing")
    assert mia.look()["left"] == [22, 18]

    mia.resign()
    for phone in phones:
        phone.button("Rematch").tap()
    expect(leo.page.locator("[data-series]")).to_have_text("1\u20130")
    mia.expect_phase("playing")

    mia.page.goto(url)
    mia.page.get_by_role("link", name="Back to your game").tap()
    mia.expect_phase("playing")


def test_two_on_a_sofa_are_one_tap_each_from_a_game_and_one_from_the_next(hasty_site, new_phone):
    mia, leo = phones = new_phone(SMALL_PHONE), new_phone()
    for phone in phones:
        phone.page.goto(hasty_site.url)
    mia.button("Play anyone").tap()
    expect(mia.page.locator("#waiting")).to_contain_text("Nobody else is waiting")
    leo.button("Play anyone").tap()
    mia.expect_phase("playing")
    mia.resign()
    expect(leo.result).to_contain_text("You take the lead: 1\u20130 overall")
    expect(leo.page.get_by_role("link", name="Head-to-head")).to_be_visible()

    for phone in phones:
        phone.page.goto(hasty_site.url)
    mia.page.get_by_role("button", name="Play again with").tap()
    leo.button("Accept").tap()

    mia.expect_phase("playing")
    expect(mia.page.locator("[data-record] dd")).to_have_text("0\u20131")


def test_a_partner_who_stays_with_the_bot_is_left_for_someone_else(hasty_site, new_phone):
    mia, leo = new_phone(), new_phone(SMALL_PHONE)
    for phone in (mia, leo):
        phone.page.goto(hasty_site.url)
    mia.button("Play anyone").tap()
    mia.button("Play the bot meanwhile").tap()
    mia.expect_phase("playing")
    leo.button("Play anyone").tap()
    expect(mia.page.locator(".table-notice")).to_be_visible()
    expect(leo.button("Find someone else")).to_be_visible()
    assert_usable(leo)

    leo.button("Find someone else").tap()

    expect(mia.page.locator(".table-notice")).to_be_hidden()
    leo.button("Stop looking").tap()
    leo.page.wait_for_url(f"{hasty_site.url}/")


def test_however_many_people_want_a_player_the_play_buttons_are_on_the_screen(
    hasty_site, new_phone
):
    mia, *others = (Visitor(hasty_site.url) for _ in range(9))
    name = mia.sign_up()
    [(mias_id,)] = hasty_site.sql(f"SELECT id FROM lobby_user WHERE username = '{name}'")
    phone = new_phone(visitor=mia, locale="de")

    def assert_they_fit():
        phone.page.goto(hasty_site.url)
        expect(phone.page.locator("#more-people")).to_be_visible()
        for button in phone.page.locator("#start button, [formaction='/play/bot/']").all():
            expect(button).to_be_in_viewport(ratio=1)

    names = [other.sign_up() for other in others]
    for other in others:
        other.go("/friends/request/", name=name)
    assert_they_fit()
    for each in names:
        mia.go("/friends/request/", name=each)
    assert_they_fit()
    for other in others[:3]:
        other.go(f"/play/challenge/{mias_id}/", handicap="2")
    assert_they_fit()
    for other in others[3:]:
        other.go(mia.go("/play/friend/"))
    assert_they_fit()
    mia.go("/rooms/")
    assert_they_fit()


def test_a_friend_link_signs_someone_up_and_then_gives_way_to_a_new_one(site, new_phone):
    mia, leo = new_phone(), new_phone()
    mias = sign_up(mia, site.url)
    mia.page.goto(f"{site.url}/friends/")
    link = mia.page.locator("#link").input_value()

    leo.page.goto(link)
    leo.button("Sign up to be friends").tap()
    leo.page.locator("[name=username]").fill(leos := f"kid{secrets.randbelow(10**6)}")
    leo.page.locator("[name=password1]").fill(PASSWORD)
    leo.page.locator("[name=password1]").press("Enter")

    expect(mia.page.locator("#friend-code")).to_contain_text(f"You and {leos} are friends")
    expect(mia.page.locator("#link")).not_to_have_value(link)
    leo.button(f"Play {mias}").tap()
    mia.button("Accept").tap()
    leo.expect_phase("playing")


def test_on_plain_http_the_link_is_copied_and_the_code_joins_while_the_host_is_away(
    hasty_site, new_phone
):
    url = f"http://cards.test:{hasty_site.port}"
    host, friend = new_phone(), new_phone()
    invite = host.invite(url)
    expect(host.button("Share the link")).to_be_hidden()
    host.button("Copy").tap()
    expect(host.page.locator("#copied")).to_contain_text("Copied")
    code = host.page.locator(".code").inner_text()

    host.page.goto(url)
    host.page.get_by_label("Got a code?").focus()
    host.page.keyboard.press("ControlOrMeta+V")
    expect(host.page.get_by_label("Got a code?")).to_have_value(invite)
    host.page.goto("about:blank")
    friend.page.goto(url)
    friend.page.get_by_label("Got a code?").fill(f"{code[:3].lower()}-{code[3:]} ")
    friend.button("Go").tap()
    friend.button("Join").tap()
    expect(friend.status).to_contain_text("Waiting for")

    host.page.goto(invite)
    friend.expect_phase("playing")


def test_where_there_is_a_share_sheet_it_gets_the_link(site, new_phone):
    phone = new_phone()
    phone.page.add_init_script("navigator.share = async (data) => { window.shared = data.url }")
    phone.invite(site.url)

    phone.button("Share the link").tap()

    assert phone.page.evaluate("shared") == phone.page.locator("#link").input_value()


def test_the_chosen_bot_takes_the_empty_seat(site, new_phone):
    phone = new_phone()
    phone.invite(site.url)

    phone.page.get_by_label("Gentle").check()
    phone.button("Let a bot take the seat").tap()

    phone.expect_phase("playing")
    expect(phone.page.locator(".far .name")).to_have_text("Gentle bot")


def test_the_longest_name_squashes_no_button(site, new_phone):
    long, short = new_phone(SMALL_PHONE), new_phone(SMALL_PHONE)
    sign_up(long, site.url, stem="W" * 24)
    name = sign_up(short, site.url)
    long.page.goto(f"{site.url}/friends/")
    long.page.get_by_label("Their name").fill(name)
    long.button("Add friend").tap()
    short.page.get_by_role("button", name="Yes to").tap()
    expect(short.page.get_by_role("button", name="Challenge")).to_be_visible()
    long.page.goto(f"{site.url}/profile/")

    for phone in (long, short):
        assert phone.page.evaluate(SQUASHED) == []
        assert_usable(phone)
