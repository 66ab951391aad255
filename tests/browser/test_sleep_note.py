"""What a room says where nothing can keep a screen on."""

import pytest
from playwright.sync_api import expect

from tests.phones.chromium import assert_usable
from tests.phones.phone import SMALL_PHONE, TV
from tests.support.players import Visitor

GRANTED = "if (navigator.wakeLock) navigator.wakeLock.request = async () => ({released: false})"


@pytest.mark.parametrize(("host", "is_said"), [("cards.test", True), ("127.0.0.1", False)])
def test_a_waiting_phone_and_the_big_screen_say_it_once(hasty_site, new_phone, host, is_said):
    room = f"http://{host}:{hasty_site.port}" + Visitor(hasty_site.url).go("/rooms/")
    phone, tv = new_phone(SMALL_PHONE), new_phone(TV, is_mobile=False)
    for each in phone, tv:
        each.page.add_init_script(GRANTED)
    phone.page.goto(room)
    with phone.page.expect_navigation():
        phone.button("Join").tap()
    tv.page.goto(room + "screen/")

    for each in phone, tv:
        note = each.page.get_by_text("may go to sleep")
        expect(note).to_have_count(1)
        expect(note).to_be_visible(visible=is_said)
        assert_usable(each)
        each.page.reload()
        expect(note).to_be_hidden()
