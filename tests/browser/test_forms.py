"""Double taps, on a link slow enough for the second to land before the first is answered."""

from playwright.sync_api import expect

from tests.support.delay_line import DelayLine

COUNT = "SELECT (SELECT count(*) FROM lobby_invite) + (SELECT count(*) FROM games_series)"
# In the page, because Playwright's own calls wait for a navigation that has begun.
TAP_EACH = """async (labels) => {
    for (const label of labels) {
        [...document.querySelectorAll("button")].find(b => b.textContent === label).click();
        await new Promise(resolve => setTimeout(resolve, 200));
    }
}"""


def tap_each(phone, *labels):
    phone.page.evaluate(f"labels => void ({TAP_EACH})(labels)", labels)


def test_a_newcomer_who_taps_join_twice_gets_the_seat(site, new_phone):
    host, friend = new_phone(), new_phone()
    invite = host.invite(site.url)
    with DelayLine(site.port, 300) as line:
        friend.page.goto(invite.replace(site.url, line.url))
        sent = []
        friend.page.on("request", lambda request: sent.append((request.method, request.url)))

        tap_each(friend, "Join", "Join")

        friend.expect_phase("playing")
        assert sent.count(("POST", invite.replace(site.url, line.url))) == 1


def test_several_taps_start_one_game_and_going_back_allows_another(site, new_phone):
    phone = new_phone()
    [(before,)] = site.sql(COUNT)
    with DelayLine(site.port, 500) as line:
        phone.page.goto(line.url)

        tap_each(phone, "Play a friend", "Play a friend", "Play the bot")

        expect(phone.page.locator(".code")).to_be_visible()
        assert site.sql(COUNT) == [(before + 1,)]
        phone.page.go_back()
        phone.button("Play the bot").tap()
        phone.page.wait_for_url("**/t/*/", wait_until="commit")
