"""A browser below the floor is told so, and takes no seat."""

import pytest
from playwright.sync_api import expect

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS {} like Mac OS X) Mobile/15E148 Safari/604.1"
CHROME = "Mozilla/5.0 (Linux; Android 8) Chrome/{}.0.4389.90 Mobile Safari/537.36"
FIREFOX = "Mozilla/5.0 (Android 8; Mobile) Gecko/20100101 Firefox/{}.0"


@pytest.mark.parametrize(
    ("agent", "before"),
    [
        (IPHONE.format("15_3_1"), ""),
        (CHROME.format(89), ""),
        (FIREFOX.format(99), ""),
        ("An unknown browser", "delete window.HTMLDialogElement"),
    ],
)
def test_an_old_browser_gets_a_sentence_and_opens_no_socket(idle_tables, new_phone, agent, before):
    urls, owner = idle_tables
    phone, sockets = new_phone(visitor=owner, user_agent=agent), []
    phone.page.add_init_script(before)
    phone.page.on("websocket", lambda socket: sockets.append(socket.url))

    phone.open(urls["bot"])

    expect(phone.page.get_by_role("alert")).to_contain_text("too old")
    expect(phone.table).to_be_hidden()
    assert phone.table.get_attribute("data-link") is None
    assert not any("/ws/t/" in url for url in sockets)


@pytest.mark.parametrize("agent", [IPHONE.format("15_4"), CHROME.format(90), FIREFOX.format(100)])
def test_a_browser_at_the_floor_plays(scripted, agent):
    phone, _ = scripted(user_agent=agent)

    phone.expect_phase("playing")
    expect(phone.page.locator("#old-browser")).to_be_hidden()
