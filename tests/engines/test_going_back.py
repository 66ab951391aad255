"""Safari has its own way of filling a form in again. tests/browser has Chromium's."""

import pytest

from tests.support.machine import wait_until


@pytest.mark.parametrize("engine", ["webkit"])
def test_back_clears_the_table_options(phone_with, engine):
    phone = phone_with(engine)
    phone.open("/")
    phone.tap("Table options")
    phone.tap("Play all six")
    phone.run("() => { phone.page.getElementById('handicap').value = '3' }")
    phone.tap("Play a friend")
    phone.wait_for(".badge", "Cards: you 23")

    phone.run("() => { phone.frame.contentWindow.history.back() }")
    phone.wait_for("#start")
    wait_until(lambda: phone.run("() => phone.page.readyState") == "complete", "the front page")

    posted = phone.run("() => Object.fromEntries(new FormData(phone.page.forms.start))")
    assert (posted["handicap"], posted.get("all_six")) == ("0", None)
