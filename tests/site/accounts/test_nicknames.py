import re

import pytest
from django.test import Client

from tests.site.accounts.conftest import Guest, phone, problems, sign_in, sign_up, who
from tests.site.conftest import played

pytestmark = pytest.mark.postgresql


def choose(browser, nickname, **more):
    return browser.post("/accounts/nickname/", {"nickname": nickname, **more})


def test_a_visitor_becomes_a_guest_by_that_name(leo):
    browser, invite = Client(), leo.post("/play/friend/").url

    assert choose(browser, "  Little   Zoë ", next=invite).url == invite
    table = browser.post(invite).url

    assert who(browser).is_guest
    assert leo.get(table).context["names"] == ("leo", "Little Zoë")


def test_an_opponents_records_use_it(guest, leo):
    choose(guest, "Zoë")
    match = played(leo, guest, 0, 0, 0, 0)[0].matches.get()

    for path in (
        "/history/",
        "/history/export.csv",
        "/accounts/data.json",
        match.get_absolute_url(),
    ):
        page = leo.get(path).getvalue().decode()
        assert "Zoë" in page, path
        assert guest.user.username not in re.sub("<[^>]*>", "", page), path


@pytest.mark.parametrize(
    ("nickname", "cause"),
    [
        ("<b>", "only have letters"),
        ("x" * 31, "up to 30"),
        ("Gentle bot", "the bot's"),
        ("Admin", "runs this site"),
        ("MIA", "already has that name"),
        ("rnia", "too much like"),
    ],
)
def test_it_follows_the_rules_for_names(mia, nickname, cause):
    browser = Client()

    assert cause in problems(choose(browser, nickname))
    assert who(browser) is None


def test_it_reserves_nothing(guest):
    other, newcomer = Guest(), phone()
    choose(guest, "Zoe")

    assert choose(other, "Zoe").status_code == 302
    assert sign_in(phone(), "Zoe").status_code == 200
    assert sign_up(newcomer, "Zoe").status_code == 302


def test_an_empty_one_brings_back_the_given_name(guest):
    choose(guest, "Zoe")
    choose(guest, " ")

    assert str(who(guest)) == guest.user.username


def test_signing_up_offers_it_and_then_replaces_it(guest):
    choose(guest, "Zoe")
    assert guest.get("/accounts/signup/").context["form"]["username"].value() == "Zoe"

    sign_up(guest, "Zoe B")

    assert str(who(guest)) == "Zoe B"


def test_an_account_is_sent_to_change_its_name(mia):
    assert choose(mia, "Zoe").url == "/accounts/name/"
    assert str(who(mia)) == "mia"


def test_the_admin_finds_it(guest, boss):
    choose(guest, "Дима")

    found = boss.get("/admin/lobby/user/", {"q": "дим"}).context["cl"].result_list

    assert list(found) == [guest.user]
