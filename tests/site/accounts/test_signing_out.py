"""What is left in a browser when its player signs out, there or elsewhere."""

import html
import re

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from games.models import Series
from lobby.models import User
from tests.site.accounts.conftest import NEW_PASSWORD, phone, sign_in, sign_up, who
from tests.site.conftest import PASSWORD, Person, played


def sign_out_from_elsewhere(person):
    other = Client()
    sign_in(other, person.user.username)
    other.post("/accounts/password/change/", {"password": PASSWORD, "password1": NEW_PASSWORD})


def test_no_cache_may_keep_a_players_page(mia, leo):
    match = played(mia, leo, 0, 0, 0, 0)[0].matches.get()
    pages = ["/", "/history/", "/profile/", "/friends/", "/how-to-play/", "/history/export.csv"]

    for path in [*pages, match.get_absolute_url(), match.rounds.first().get_absolute_url()]:
        response = mia.get(path)
        assert response.status_code == 200, path
        assert "no-store" in response["Cache-Control"], path
        response.getvalue()


@pytest.mark.parametrize("way", ["/play/bot/", "/play/friend/", "invite"])
def test_play_does_not_silently_make_a_guest_of_someone_signed_out(mia, leo, way):
    path = leo.post("/play/friend/").url if way == "invite" else way
    mia.get("/")
    sign_out_from_elsewhere(mia)
    mia.get("/", headers={"X-Live": "1"})

    response = mia.post(path)

    assert response.status_code == 403
    assert "You have been signed out" in response.text
    assert not User.objects.filter(is_guest=True).exists()
    assert mia.post(path).status_code == 302
    assert who(mia).is_guest


def test_someone_who_signed_out_here_plays_as_a_guest_at_once(mia):
    mia.get("/")
    mia.post("/accounts/logout/")

    assert mia.post("/play/bot/").status_code == 302


def test_history_asks_a_visitor_to_sign_in():
    page = Client().get("/history/").text

    assert "No matches yet" not in page
    assert "/accounts/login/?next=/history/" in page


class TestAnotherSiteOnTheSameHost:
    def test_deletes_the_session_cookie(self, guest):
        del guest.cookies["sessionid"]

        guest.post("/play/bot/")

        assert Series.objects.get().player_0 == guest.user

    def test_overwrites_it_and_keeps_its_own(self, guest):
        guest.cookies["sessionid"] = "x" * 32

        assert who(guest) == guest.user
        assert "sessionid" not in guest.get("/").cookies

    def test_keeps_its_own_when_a_visitor_looks_in(self):
        visitor = Client()
        visitor.cookies["sessionid"] = "x" * 32

        assert "sessionid" not in visitor.get("/").cookies

    def test_a_session_from_before_the_device_cookie_gains_one(self, mia):
        mia.get("/")
        del mia.cookies["sessionid"]

        assert who(mia) == mia.user

    def test_a_script_that_sets_sessionid_is_whom_it_names(self, guest, mia):
        guest.cookies["sessionid"] = mia.cookies["sessionid"].value

        assert who(guest) == mia.user

    def test_signing_out_ends_both_cookies(self):
        browser = phone()
        sign_up(browser, "zoe")
        del browser.cookies["sessionid"]

        browser.post("/accounts/logout/")

        assert who(browser) is None
        assert not Session.objects.exists()


def test_the_name_just_typed_goes_on_to_the_next_form():
    Person("Zoë and co")
    browser = phone()
    page = sign_in(browser, "Zoë and co", "wrong", next="/friends/")

    forgot = browser.get(html.unescape(re.search(r'href="([^"]*)">Forgot', page.text)[1]))

    assert forgot.context["form"]["login"].value() == "Zoë and co"
    assert 'name="next" value="/friends/"' in forgot.text
    assert browser.get("/accounts/signup/?name=Sam").context["form"]["username"].value() == "Sam"
