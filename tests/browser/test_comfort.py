"""Teaching, hints, sound, and what the table says about links."""

import pytest
from playwright.sync_api import expect

from tests.phones.chromium import overlap
from tests.phones.phone import PHONE, SMALL_LANDSCAPE, SMALL_PHONE
from tests.phones.states import COUNTDOWN, POSITION, SCREENS, WAITING, with_rules
from tests.support.machine import ROOT, wait_until

WATCH_DEVICE = """
    window.used = {sounds: 0, buzzes: 0};
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (to) {
        if (to instanceof AudioDestinationNode) used.sounds++;
        return connect.call(this, to);
    };
    navigator.vibrate = () => used.buzzes++;
"""
# As in WebKit, which grants one only after a tap.
WAKE_LOCK = """
    window.locks = [];
    navigator.wakeLock.request = async () => {
        if (!window.event?.isTrusted && !locks.length) throw new Error("Not allowed");
        locks.push({released: false});
        return locks.at(-1);
    };
    document.addEventListener("visibilitychange", () => {
        if (document.hidden) for (const lock of locks) lock.released = true;
    });
"""
TRANSLATE = """() => {
    const texts = document.createTreeWalker(document.querySelector(".board"), NodeFilter.SHOW_TEXT);
    const before = [];
    while (texts.nextNode()) {
        const text = texts.currentNode;
        if (!text.data.trim() || !text.parentElement.translate) continue;
        before.push(text.data);
        text.data += "~";
    }
    return before;
}"""
COUNT_REWRITES = """() => {
    window.rewrites = [];
    window.watcher ??= new MutationObserver(changes => rewrites.push(
        ...changes.filter(({removedNodes}) => removedNodes.length).map(c => c.target.outerHTML)
    ));
    watcher.observe(document.querySelector(".board"), {childList: true, subtree: true});
}"""
BLOCK_STORAGE = """
    Object.defineProperty(window, "localStorage", {get() { throw new DOMException("Blocked"); }});
"""


def test_how_to_play_is_offered_once_and_holds_up_the_first_deal(scripted):
    phone, script = scripted(WAITING, newcomer=True)
    expect(phone.page.get_by_role("dialog", name="How to play")).to_be_visible()
    assert script.heard("ready") == []
    script.press("Play")
    assert script.next("ready")

    phone.page.reload()
    assert script.next("ready", since=1)
    expect(phone.page.get_by_role("dialog")).to_be_hidden()


def test_how_to_play_never_covers_a_round(scripted):
    phone, script = scripted(newcomer=True, against="Leo")
    expect(phone.page.get_by_role("dialog")).to_be_hidden()
    script.show(WAITING)
    expect(phone.page.get_by_role("dialog")).to_be_visible()
    script.show(COUNTDOWN)
    expect(phone.page.get_by_role("dialog")).to_be_hidden()


def test_the_table_works_with_storage_blocked(scripted):
    _, script = scripted(WAITING, newcomer=True, before=BLOCK_STORAGE)
    script.press("Play")
    assert script.next("ready")


def test_hints_are_off_until_asked_for_and_then_light_what_can_be_done(scripted):
    phone, script = scripted()
    hinted = phone.page.locator(".place.hinted")
    expect(hinted).to_have_count(0)
    phone.button("Menu").tap()
    script.press("Light up cards that fit")
    assert hinted.evaluate_all("all => all.map(e => e.dataset.card)") == ["7H", "AS"]
    script.update(piles=["TS", "TC"])
    expect(hinted).to_have_count(0)
    expect(phone.flip_button).to_contain_text("No card fits")


def test_a_play_sounds_and_vibrates_until_muted_and_mute_is_remembered(scripted):
    phone, script = scripted(before=WATCH_DEVICE)
    phone.tap(phone.pile(0))

    def is_heard():
        script.update(flips=script.state["flips"] + 1)
        return phone.page.evaluate("used.sounds")

    wait_until(is_heard, "the audio to start", timeout=20)
    before = phone.page.evaluate("used")
    phone.tap("7H")
    after = phone.page.evaluate("used")
    assert after["sounds"] > before["sounds"]
    assert after["buzzes"] > before["buzzes"]

    phone.button("Mute").tap()
    expect(phone.button("Mute")).to_have_attribute("aria-pressed", "true")
    phone.tap("AS")
    assert len(script.plays()) == 2
    assert phone.page.evaluate("used") == after
    phone.page.reload()
    expect(phone.button("Mute")).to_have_attribute("aria-pressed", "true")


def test_the_screen_is_kept_awake_from_the_first_tap_and_again_after_each_unlock(scripted):
    phone, _ = scripted(before=WAKE_LOCK)
    assert phone.page.evaluate("locks") == []

    phone.tap("AS")
    phone.button("Mute").tap()
    assert phone.page.evaluate("locks") == [{"released": False}]

    phone.lock_screen()
    phone.unlock_screen()
    assert phone.page.evaluate("locks") == [{"released": True}, {"released": False}]


def test_a_links_time_shows_on_a_tap_or_when_it_is_poor_with_a_note_if_too_slow(scripted):
    phone, script = scripted({"links": [20, 300]})
    note, links = phone.page.locator(".slow-link"), phone.page.locator(".link")
    expect(links).to_have_text(["300 ms", ""])
    phone.tap(phone.page.locator(".near .name"))
    script.wait(100)
    expect(links).to_have_text(["300 ms", "20 ms"])
    script.wait(4000)
    expect(links).to_have_text(["300 ms", ""])
    expect(note).to_be_hidden()
    script.update(links=[301, None])
    expect(note).to_be_visible()
    expect(note).to_have_text("Slow connection")
    expect(phone.page.locator(".far .link")).to_be_hidden()


def test_slow_connection_keeps_away_from_the_cards_and_moves_none(scripted):
    phone, script = scripted()
    parts = [phone.page.locator(part) for part in (".middle", ".hand.near", ".hand.far")]
    for size in (SMALL_PHONE, PHONE, SMALL_LANDSCAPE):
        phone.resize(size)
        script.update(links=[20, 20])
        cards = [part.bounding_box() for part in parts]
        script.update(links=[420, 420])
        assert [part.bounding_box() for part in parts] == cards
        # Nor may it come between the hand and the piles.
        piles, hand = cards[:2]
        between = piles | {"height": hand["y"] + hand["height"] - piles["y"]}
        note = phone.page.locator(".slow-link").bounding_box()
        assert not any(overlap(note, box) for box in [between, *cards]), size


def test_a_screen_reader_hears_the_cards_and_what_changes(scripted):
    phone, script = scripted()
    expect(phone.button("ace")).to_be_visible()
    expect(phone.page.get_by_role("img", name="Right pile: king")).to_be_visible()
    script.update(piles=["9C", "KD"], left=[11, 11], asked=[False, True])
    expect(phone.page.locator("[aria-live][data-announcer]")).to_have_text(
        "Piles: 9, king. Casual bot wants to flip."
    )
    script.update(hand=["7H", None, "TD", "4S", "AS"])
    for key, words in [("h", "Your hand: 7, empty, 10, 4, ace."), ("p", "Piles: 9, king.")]:
        phone.page.keyboard.press(key)
        expect(phone.page.locator("[data-announcer]")).to_have_text(words)


def test_the_page_leaves_a_translators_words_alone_and_keeps_names_and_ranks_from_it(scripted):
    phone, script = scripted(against="Leo")
    for name, position in SCREENS.items():
        script.show(position)
        script.wait(800)  # Until "Go!" has gone.
        script.update()
        translated = phone.page.evaluate(TRANSLATE)
        assert not any("Leo" in text for text in translated), name
        assert {"K", "A"}.isdisjoint(translated), name
        phone.page.evaluate(COUNT_REWRITES)
        script.wait(400)
        script.update()
        rewrites = phone.page.evaluate("rewrites")
        assert [each for each in rewrites if 'role="timer"' not in each] == [], name


def test_the_board_draws_a_plain_position_with_both_hands_face_up(scripted):
    phone, script = scripted(WAITING)
    hands = [POSITION["hand"], ["2H", None, "3H", "4H", "5H"]]
    position = with_rules(POSITION) | {"hands": hands}
    script.close(4403)
    phone.page.route(
        "**/source/**",
        lambda route: route.fulfill(path=ROOT / route.request.url.partition("/source/")[2]),
    )
    phone.page.evaluate(
        """async position => {
            const {Board} = await import("/source/games/static/games/js/board/board.js");
            new Board(document.querySelector(".table")).render(position);
        }""",
        position,
    )
    expect(phone.page.locator(".layer .card")).to_have_count(11)
    spot = phone.page.locator(".hand.far .spot").nth(2)
    assert phone.centre(phone.face("3H")) == pytest.approx(phone.centre(spot), abs=1)
