"""The walk finds each kind of fault when one is planted, in each engine."""

from tests.engines.stops import MENU
from tests.engines.walk import Page, Table, walk
from tests.phones.phone import PHONE, SMALL_LANDSCAPE, SMALL_PHONE
from tests.phones.proxy import OWN_PATH
from tests.support.machine import wait_until

# Through the style object, because the pages' policy allows no other inline style.
RESTYLE = """([selector, style]) => {
    document.querySelector(selector).style.cssText = style;
}"""
ON_A_PAGE = [
    ("clipped", "h1", "width: 40px; overflow: hidden; white-space: nowrap"),
    (
        "clipped",
        "h1",
        "width: 40px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis",
    ),
    ("clipped", "form.panel", "height: 80px; overflow: hidden"),
    ("clipped", ".button.wide", "width: 30px; padding: 0; white-space: nowrap"),
    ("overlapped", "h1", "margin-bottom: -60px"),
    ("overlapped", ".site-header", "position: fixed; height: 300px; background: red"),
    ("off screen", "h1", "margin-left: -60px"),
    ("off screen", "form.panel", "min-width: 500px"),
    ("squeezed", "h1", "width: 1px; overflow-wrap: anywhere"),
    ("collapsed", ".button.wide", "height: 4px; min-height: 0; padding: 0; border: 0"),
]
AT_THE_TABLE = [
    ("collapsed", ".place", "font-size: 16px"),
    ("off screen", ".table", "top: 200px; bottom: -200px"),
    ("overlapped", ".scores", "position: fixed; right: 20px; bottom: 30px"),
    ("overlapped", ".scores", "transform: translateY(50px)"),
    ("clipped", ".flip", "transform: translateX(100px)"),
]
IN_A_DIALOG = [
    ("collapsed", "#menu", "height: 35px; min-height: 0; overflow: auto"),
    ("off screen", "#menu", "margin-top: 480px"),
]
ERRORS = [
    "script error",
    "unhandled rejection",
    "console.error",
    "CSP violation",
    "failed to load: http://cards.test/healthz",
    "404 from /nowhere",
]
ADD_SCRIPT = """src => {
    document.head.append(Object.assign(document.createElement("script"), {src}));
}"""


def test_planted_faults_of_layout_are_found(phone, household):
    phone.resize(SMALL_PHONE)
    for stop, plants in [
        (Page("account_login", "stranger"), ON_A_PAGE),
        (Table("playing"), AT_THE_TABLE),
        (Table("menu", taps=[MENU], shows="#menu"), IN_A_DIALOG),
    ]:
        phone.use_cookies(household.visitors[stop.who])
        stop.visit(phone, household.ids)
        before = set(phone.layout_faults())
        for kind, selector, style in plants:
            phone.run(RESTYLE, [selector, style])
            found = set(phone.layout_faults()) - before
            assert any(fault.startswith(kind) for fault in found), (selector, style, found)
            phone.run(RESTYLE, [selector, ""])


def test_planted_errors_are_found(phone):
    phone.open("/accounts/login/")
    phone.run(ADD_SCRIPT, f"{OWN_PATH}planted-errors.js")
    errors = []

    def are_all_found():
        errors.extend(phone.take_errors())
        return all(any(error.startswith(kind) for error in errors) for kind in ERRORS)

    wait_until(are_all_found, "an error of each kind", timeout=20)


def test_a_picture_that_is_added_to_a_page_on_its_way_out_is_no_error(phone_with):
    phone = phone_with("webkit")
    phone.open("/accounts/login/")
    add_pictures_and_leave = """() => {
        let count = 0;
        setInterval(() => {
            const src = `/static/lobby/animals/otter.svg?${count}`;
            document.body.append(Object.assign(document.createElement("img"), {src}));
            if (count++ === 0) location.replace("/accounts/signup/");
        }, 1);
    }"""
    phone.run(add_pictures_and_leave)
    phone.wait_for("#id_password1")
    assert phone.take_errors() == []


def test_an_answer_that_is_cut_short_by_leaving_is_no_error(phone_with, monkeypatch):
    phone = phone_with("webkit-16")
    phone.open("/accounts/login/")
    monkeypatch.setattr(phone.proxy, "stalled_paths", {"/"})
    read_and_leave = """async () => {
        (await fetch("/")).text().catch(() => {});
        location.replace("/accounts/signup/");
    }"""
    phone.run(read_and_leave)
    phone.wait_for("#id_password1")
    assert phone.take_errors() == []


def test_the_frame_is_a_viewport_of_the_size_asked_for(phone):
    phone.open("/accounts/login/")
    phone.run(RESTYLE, ["h1", "position: fixed; width: 100vw; height: 100vh"])
    for width, height in (SMALL_PHONE, PHONE, SMALL_LANDSCAPE):
        phone.resize((width, height))
        seen = phone.run(
            """query => {
                const {offsetWidth, offsetHeight} = document.querySelector("h1");
                const {matches} = window.matchMedia(query);
                return [offsetWidth, offsetHeight, document.body.clientWidth, matches];
            }""",
            f"(width: {width}px) and (height: {height}px)",
        )
        assert seen == [width, height, width, True]


class BrokenPage(Page):
    def visit(self, phone, ids, script=None):
        super().visit(phone, ids)
        phone.run(RESTYLE, ["form.panel", "min-width: 350px"])
        phone.run("() => console.error('planted')")


def test_the_walk_says_where_a_fault_is(phone_with, household):
    phone = phone_with("webkit")
    faults = walk(phone, household, [BrokenPage("account_login", "stranger")])
    assert {tuple(fault.split(": ")[:2]) for fault in faults} == {
        ("account_login stranger at 320x568", "off screen"),
        ("account_login stranger", "console.error"),
    }


def test_a_planted_word_is_unmarked_and_the_face_of_a_card_is_not(phone_with):
    phone = phone_with("webkit")
    phone.open("/accounts/login/")
    plant = """text => {
        document.querySelector("h1").textContent = text;
        return probe.unmarkedText([]).some(fault => fault.endsWith(" in h1"));
    }"""
    for text in ("Ace", "OK", "x", "K♥ on A♦"):
        assert phone.run(plant, text), text
    for text in ("K♥ א A♦", "J♣, Q♠, 10♦", "א Q א"):
        assert not phone.run(plant, text), text
