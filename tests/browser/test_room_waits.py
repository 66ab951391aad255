"""Being called to a table, and waiting for a phone that has locked."""

from playwright.sync_api import expect

from tests.browser.test_rooms import fill_room, open_room
from tests.phones.chromium import assert_usable
from tests.phones.phone import SMALL_PHONE, TV

_UNDER_THE_THUMB = """addEventListener("DOMContentLoaded", () => {
    const button = document.querySelector("[formaction$='unlock/']");
    for (const each of button.getAnimations()) each.currentTime = 600;
    window.couldBePressed = getComputedStyle(button).pointerEvents !== "none";
})"""


def join(phone, nickname):
    phone.page.get_by_label("Your nickname").fill(nickname)
    phone.page.locator("form[action$='join/'] button").tap()
    expect(phone.page.locator(".names .mine")).to_be_visible()


def test_someone_reading_the_results_is_called_and_taken_to_their_table(site, new_phone):
    host, reader = new_phone(), new_phone(SMALL_PHONE)
    room = open_room(site, host, format="arena")
    fill_room(site, room, 1)
    reader.page.goto(site.url + room)
    join(reader, "Wren")
    reader.page.goto(f"{site.url}{room}results/1/")
    reader.page.get_by_role("link", name="Back to the room").scroll_into_view_if_needed()

    host.button("Start").tap()

    expect(reader.page.get_by_role("link", name="Go to the table")).to_be_in_viewport(ratio=1)
    reader.page.wait_for_url("**/t/*/")


def test_a_waiting_phone_and_the_big_screen_say_while_the_server_is_away(start_site, new_phone):
    site = start_site(PATH="")
    host, tv = new_phone(SMALL_PHONE), new_phone(TV, is_mobile=False)
    tv.page.goto(f"{site.url}{open_room(site, host)}screen/")
    notes = [each.page.get_by_text("Reconnecting") for each in (host, tv)]

    site.stop()
    for note in notes:
        expect(note).to_be_in_viewport()
    assert_usable(host)

    site.start()
    for note in notes:
        expect(note).to_be_hidden()


def test_a_double_tap_on_lock_leaves_the_door_locked(site, new_phone):
    host = new_phone()
    open_room(site, host)
    # Once the next page is there, as a thumb that comes down again would find it.
    host.page.add_init_script(_UNDER_THE_THUMB)

    host.button("Lock the door").tap()

    expect(host.button("Unlock the door")).to_be_visible()
    host.page.wait_for_function("window.couldBePressed !== undefined")
    assert host.page.evaluate("couldBePressed") is False


def test_a_host_who_is_kept_waiting_at_their_own_table_can_call_it(site, new_phone):
    host, tv = new_phone(SMALL_PHONE), new_phone(TV, is_mobile=False)
    room = open_room(site, host, format="knockout")
    join(host, "Mum")
    fill_room(site, room, 1)
    tv.page.goto(f"{site.url}{room}screen/")
    host.button("Start").tap()
    expect(host.status).to_contain_text("The host can stop waiting")
    table = host.page.url.split("/")[-2].replace("-", "")
    site.sql(
        "UPDATE rooms_pairing SET created_at = datetime(created_at, '-5 minutes')"
        f" WHERE series_id = '{table}'"
    )
    expect(tv.page.locator(".awaited")).to_have_text("Waiting for: Player 0")
    assert_usable(tv)

    host.status.get_by_role("link", name="Back to the room").tap()
    expect(host.page.locator("[data-asks]")).to_be_visible()
    host.page.get_by_text("Stop waiting").tap()
    assert_usable(host)
    host.button("Give Mum the win").tap()

    for phone in host, tv:
        expect(phone.page.locator(".winner")).to_have_text("Mum wins by walkover")
