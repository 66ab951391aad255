"""SPEED_PRIVATE: only the invited, and those with accounts, get in."""

from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from lobby import private
from lobby.models import User
from tests.site.accounts.conftest import Guest, sign_in, sign_up, who
from tests.site.conftest import Person, played

NOTICE = "for friends and family"


@pytest.fixture(autouse=True)
def _private(settings):
    settings.SPEED_PRIVATE = True


def can_play(browser):
    return browser.post("/play/bot/").status_code == 302


@pytest.mark.parametrize(
    "path", ["/play/bot/", "/play/friend/", "/accounts/signup/", "/accounts/nickname/"]
)
def test_a_stranger_is_told_why_not(path):
    typed = {"username": "zoe", "password1": "purple jelly boots", "nickname": "zoe"}

    response = Client().post(path, typed)

    assert response.status_code == 403
    assert NOTICE in response.text
    assert not User.objects.exists()


def test_the_front_page_offers_a_stranger_the_code_box_and_signing_in(mia):
    stranger = Client()
    page = stranger.get("/").text

    assert NOTICE in page
    assert 'name="code"' in page
    assert "Play the bot" not in page
    assert "csrftoken" in stranger.cookies
    sign_in(stranger, "mia")
    assert can_play(stranger)


def test_an_invite_lets_its_reader_sign_up_before_joining(mia):
    friend = Client()
    friend.get(mia.post("/play/friend/").url)

    assert sign_up(friend, "zoe").status_code == 302


def test_a_guest_who_came_by_invite_stays_welcome(mia, monkeypatch):
    joined, only_looked, came_late = Client(), Client(), Client()
    invite = mia.post("/play/friend/").url
    for browser in (only_looked, came_late):
        browser.get(invite)
    assert can_play(only_looked)
    assert joined.post(invite).url.startswith("/t/")

    monkeypatch.setattr(private, "VISIT_LIFE", timedelta(seconds=-1))

    assert [can_play(each) for each in (joined, only_looked, came_late)] == [True, True, False]


def test_an_invite_that_cannot_be_used_lets_nobody_in(mia, leo):
    used, cancelled = (mia.post("/play/friend/").url for _ in range(2))
    leo.post(used)
    mia.post(f"{cancelled}cancel/")
    stranger = Client()

    for path in (used, cancelled, mia.post("/play/anyone/").url, "/i/AAAAAA/"):
        stranger.get(path)
        stranger.post(path)

    assert not can_play(stranger)


def test_a_guest_from_when_the_site_was_public_needs_an_invite_too(settings, mia):
    settings.SPEED_PRIVATE = False
    stranger, friend = Guest(), Guest()
    friend.post(mia.post("/play/friend/").url)
    settings.SPEED_PRIVATE = True

    assert can_play(friend)
    assert not can_play(stranger)
    assert sign_up(stranger, "zoe").status_code == 403
    stranger.get(mia.post("/play/friend/").url)
    assert who(stranger).was_invited


def test_a_stranger_sees_no_name_anywhere():
    host, other = Person("Quillon"), Person("Xanthe")
    series = played(host, other, 0, 0, 0, 0)[0]
    match = series.matches.get()
    used = host.post("/play/friend/").url
    other.post(used)
    paths = ["/", "/history/", "/friends/", "/alerts/", used, host.post("/play/anyone/").url]
    paths += [each.get_absolute_url() for each in (series, match, match.rounds.first())]

    for path in paths:
        page = Client().get(path, follow=True).text
        assert "Quillon" not in page, path
        assert "Xanthe" not in page, path


def test_the_owners_welcome_link_lets_the_first_players_in(settings, monkeypatch):
    settings.SPEED_PUBLIC_URL, printed = "http://testserver", StringIO()
    call_command("welcome_link", stdout=printed)
    link, first, late = printed.getvalue().strip(), Client(), Client()

    assert late.get(link[:-4] + "/").status_code == 410
    assert first.get(link).url == "/"
    assert can_play(first)
    monkeypatch.setattr(private, "WELCOME_LINK_LIFE", timedelta(seconds=-1))
    assert late.get(link).status_code == 410
    assert not can_play(late)


@pytest.mark.parametrize("stuck", [")", ",", "!", "%20", ").", "%20see%20you"])
def test_the_welcome_link_works_with_a_message_stuck_to_it(stuck):
    tapped, pasted = Client(), Client()

    tapped.get(private.welcome_path() + stuck, follow=True)
    pasted.get("/i/", {"code": f"(http://testserver{private.welcome_path()}{stuck}"}, follow=True)

    assert can_play(tapped)
    assert can_play(pasted)


def test_other_links_are_tidied_too_but_never_to_another_site():
    assert Client().get("/how-to-play/)").url == "/how-to-play/"
    for path in ("/how-to-play/more", "/nowhere/)", "/%5Cexample.com/)"):
        assert Client().get(path).status_code == 404
