"""An app on the home screen, which may start with none of the browser's cookies."""

import re

import pytest
from django.test import Client

from lobby.models import SignInCode
from tests.site.conftest import Person

IPHONE = {"User-Agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 16_4 like Mac OS X)"}


def start_url(person, headers):
    page = person.get("/home-screen/", headers=headers).text
    return Client().get(re.search('rel="manifest" href="(.*?)"', page)[1]).json()["start_url"]


def test_an_app_with_no_cookies_becomes_the_player_who_added_it_once():
    guest, app = Person("guest", is_guest=True), Client()
    start = start_url(guest, IPHONE)

    asked = app.get(start, follow=True)
    app.post("/accounts/link/use/", {"code": asked.context["code"].code})

    assert app.get(start, follow=True).context["user"] == guest.user
    assert Client().get(start, follow=True).context["user"].is_anonymous


def test_an_app_that_was_given_the_cookies_ends_the_code_that_it_did_not_need(mia):
    assert mia.get(start_url(mia, IPHONE)).url == "/"
    assert not SignInCode.objects.exists()


@pytest.mark.parametrize(
    ("headers", "is_staff"), [({"User-Agent": "Android"}, False), (IPHONE, True)]
)
def test_android_and_staff_get_no_code(headers, is_staff):
    assert start_url(Person("ann", is_staff=is_staff), headers) == "/"


def test_the_offline_page_is_nobodys(mia):
    assert mia.get("/offline/").content == Client().get("/offline/").content
