"""The tests' own way to close a page, which every test here ends with."""

import time

from tests.phones.chromium import close


def test_a_page_is_closed_at_any_moment_of_a_navigation(site, new_phone):
    phone = new_phone()
    for delay_ms in range(0, 30, 3):
        page = new_phone(tab_of=phone).page
        page.goto(f"{site.url}/healthz")
        page.evaluate("setTimeout(() => location.reload())")
        time.sleep(delay_ms / 1000)

        close(page)

        assert page not in page.context.pages
