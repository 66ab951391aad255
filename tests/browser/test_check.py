"""/check/, from a browser whose way to the site is sound, slow or broken."""

from playwright.sync_api import expect

from tests.support.delay_line import DelayLine
from tests.support.tls_proxy import cloudflared, without


def checked(phone, url):
    phone.page.goto(f"{url}/check/")
    expect(phone.page.locator("#verdict[data-result]")).to_be_visible()
    parts = phone.page.locator("[data-result]").all()
    return {part.get_attribute("id"): part.get_attribute("data-result") for part in parts}


def test_a_sound_link_passes_and_a_slow_one_is_told_what_to_try(site, new_phone):
    phone = new_phone()
    results = checked(phone, site.url)
    assert (results["cookies"], results["socket"]) == ("good", "good")
    assert results["trip"] in ("good", "uneven")  # A busy machine can hold one echo up.

    with DelayLine(site.port) as line:

        def slow_down(route):
            """At the form's post, which is the last request before the socket."""
            line.round_trip_ms = 320 if route.request.method == "POST" else 0
            route.fallback()

        phone.page.route(f"{line.url}/check/", slow_down)
        assert checked(phone, line.url) == results | {"trip": "slow", "verdict": "warn"}
    assert int(phone.page.locator("[data-ms]:visible").inner_text()) >= 320
    expect(phone.page.get_by_text("you may lose some close ones")).to_be_visible()


def test_a_browser_that_keeps_no_cookies_is_told_to_allow_them(site, new_phone):
    phone = new_phone()
    phone.page.route("**/check.*js", lambda it: (phone.page.context.clear_cookies(), it.fallback()))
    phone.page.add_init_script(
        "Object.defineProperty(document, 'cookie', {get: () => '', set() {}})"
    )

    assert checked(phone, site.url)["cookies"] == "blocked"
    expect(phone.page.get_by_text("Allow cookies for this site")).to_be_visible()


def test_through_a_tunnel_each_dropped_header_is_named(start_site, new_phone, proxy):
    address = f"https://cards.test:{proxy.port}"
    proxy.target = start_site("--tunnel", address, PATH="").port
    phone = new_phone()
    results = checked(phone, address)
    assert [results[part] for part in ("cookies", "socket", "proxy")] == ["good"] * 3

    for dropped, cookies, socket, advice in [
        ("upgrade", "good", "blocked", "Turn on WebSockets"),
        ("cookie", "refused", "refused", "pass on the Cookie"),
        ("origin", "good", "refused", "without a usable Origin"),
    ]:
        proxy.rewrite = lambda headers, name=dropped: without(cloudflared(headers), name)
        failed = {"cookies": cookies, "socket": socket, "trip": "untried", "verdict": "bad"}
        assert checked(phone, address) == results | failed
        expect(phone.page.locator("#socket [data-fault]:visible")).to_contain_text(advice)

    proxy.rewrite = lambda headers: [*cloudflared(headers), ("x-forwarded-proto", "http")]
    phone.page.goto(address)
    expect(phone.page.locator("[data-fault]")).to_contain_text("two proxies in a row")
