"""A group's live pages, against the real server."""

from playwright.sync_api import expect

from tests.phones.chromium import assert_usable
from tests.phones.phone import TV
from tests.support.players import PASSWORD, Visitor


def test_a_lesson_goes_from_the_door_to_game_night_with_no_reload(site, new_phone):
    owner = Visitor(site.url)
    owner.go("/accounts/signup/", username="Ms Hill", password1=PASSWORD)
    group = owner.go("/groups/", name="Class 4B")
    owner.go(group + "members/", names="Ann, Bob")
    teacher, ann, bob = new_phone(visitor=owner), new_phone(), new_phone()
    teacher.open(site.url + group)
    teacher.button("Open the door").tap()
    expect(teacher.page.locator("h1")).to_have_text("The door is open")

    def come_in(child, name):
        child.open(f"{site.url}/i/?code={group.split('/')[2].lower()}")
        child.button(name).tap()
        expect(child.page.locator("h1")).to_have_text("Class 4B")

    come_in(bob, "Ann")
    teacher.button("Undo Ann").tap()
    expect(bob.page.get_by_role("link", name="Sign in", exact=True)).to_be_visible()
    come_in(ann, "Ann")
    come_in(bob, "Bob")
    expect(teacher.page.locator("#arrivals h2")).to_have_text("In: 2 of 2")

    ann.button("Bob").tap()
    bob.button("Not now").tap()
    expect(ann.page.locator("h1")).to_contain_text("Bob can’t play just now")  # noqa: RUF001

    teacher.button("Game night").tap()
    ann.button("Join").tap()
    bob.button("Join game night in Class 4B").tap()
    expect(teacher.page.locator("#head-count")).to_have_text("2 players are in")
    teacher.resize(TV)
    teacher.open(teacher.page.url + "screen/")
    expect(teacher.page.locator("#season h2")).to_have_text("This month")
    for phone in teacher, ann:
        assert_usable(phone)
