"""Sessions and cookies as 0.2.0 gave them out."""

from datetime import timedelta

import pytest
from django.http import HttpResponse
from django.utils import timezone

from lobby.accounts.devices import cookie
from lobby.models import Device
from realtime.access import sessions
from tests.site.accounts.conftest import who
from tests.site.conftest import Person
from tests.site.devices.conftest import Tablet

# The names that 0.2.0 gives them under this key.
KEY = "a key that is long enough to be a site's own"
SPARE, VIEWER, ASIDE = "speed_session_dcc9c25a", "speed_viewer_e91c4fb9", "speed_aside_b781a135"


@pytest.fixture(autouse=True)
def _key(settings):
    settings.SECRET_KEY = KEY


def old_browser(playing=None, aside=None):
    browser, response = Tablet(), HttpResponse()
    if playing:
        browser.force_login(playing)
        browser.cookies[SPARE] = browser.cookies["sessionid"].value
        browser.cookies[VIEWER] = str(playing.pk)
    if aside:
        response.set_signed_cookie(ASIDE, str(aside.pk))
        browser.cookies.update(response.cookies)
    return browser


@pytest.fixture
def ann():
    return Person("Lucky Otter 42", is_guest=True, nickname="Ann").user


def test_the_first_page_leaves_only_the_device_cookie(ann, mia):
    browser = old_browser(mia.user, aside=ann)
    before = browser.copy()

    assert browser.names == before.names == ["mia", "Ann"]

    kept = {name for name, each in browser.cookies.items() if each.value}
    assert kept == {"sessionid", "csrftoken", cookie.name()}
    assert Device.objects.count() == 2
    browser.post("/accounts/logout/")
    assert browser.user == ann


@pytest.mark.parametrize("sessionid", ["", "x" * 32])
def test_the_spare_still_stands_in_for_pages_and_sockets(ann, sessionid):
    browser = old_browser(ann)
    browser.cookies["sessionid"] = sessionid

    for _ in range(2):
        sent = {name: each.value for name, each in browser.cookies.items()}
        assert sessions.admit(sent)[1].user_id == ann.pk
        assert browser.user == ann


def test_a_guest_who_was_set_aside_is_back_if_the_session_has_ended(ann):
    browser = old_browser(aside=ann)
    browser.get("/")

    assert browser.user == ann


def test_signing_out_of_every_device_ends_a_session_that_has_no_row_yet(ann, mia, boss):
    browser = old_browser(ann)

    boss.post("/admin/lobby/user/", {"action": "sign_out_everywhere", "_selected_action": ann.pk})

    assert (browser.user, who(mia)) == (None, mia.user)


def test_a_ban_still_bars_the_browser(ann):
    ann.change(is_active=False)
    browser = old_browser(aside=ann)

    assert [browser.post("/play/bot/").status_code for _ in range(2)] == [403, 403]


def test_an_id_that_a_restore_gave_to_someone_else_is_nobody(ann):
    browser = old_browser(aside=ann)
    ann.change(date_joined=timezone.now() + timedelta(seconds=1))

    assert browser.names == []


def test_a_guest_keeps_their_place_and_choices_if_the_first_request_replaces_them(ann):
    browser = old_browser(ann)
    session = browser.session
    session.update({"bot_level": "quick", "terms": {"rounds": 3}})
    session.save()
    browser.cookies["speed_language"] = "de"

    browser.add("Ben")
    browser.switch("Ann")

    page = browser.get("/")
    seen = page["Content-Language"], page.context["level"], page.context["chosen"].rounds
    assert seen == ("de", "quick", 3)
