"""The table's language picker, and the table in a language that runs right to left."""

from playwright.sync_api import expect

from tests.phones.phone import SMALL_LANDSCAPE, SMALL_PHONE


def test_the_picker_ignores_a_stray_tap_and_comes_back_to_the_table(scripted):
    phone, script = scripted(size=SMALL_PHONE)
    table = phone.page.url
    phone.button("Menu").click()
    script.press("Language")
    expect(phone.page.locator("#language")).to_be_visible()

    phone.page.mouse.click(*phone.centre(phone.button("Français")))
    script.update()
    script.press("Deutsch")

    expect(phone.page.locator("html")).to_have_attribute("lang", "de")
    expect(phone.table).to_have_attribute("data-link", "open")
    assert (phone.page.url, script.sockets) == (table, 2)


def test_right_to_left_moves_neither_the_cards_nor_flip(scripted):
    phone, _ = scripted()

    def places(direction):
        phone.page.evaluate("direction => { document.dir = direction }", direction)
        parts = phone.page.locator(".place, .pile, .side, .flip").all()
        return [phone.centre(part) for part in parts]

    for size, left_handed in [(SMALL_PHONE, False), (SMALL_LANDSCAPE, True)]:
        phone.resize(size)
        phone.table.evaluate("(e, on) => e.toggleAttribute('data-left-handed', on)", left_handed)
        assert places("ltr") == places("rtl")
        expect(phone.result).to_have_css("direction", "rtl")
