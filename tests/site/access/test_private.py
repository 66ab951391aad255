"""SPEED_PRIVATE: only the invited, and those with accounts, get in."""

from datetime import timedelta
from io import StringIO

import pytest
from django.core import signing
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from lobby.accounts.access import private_site, welcome_links
from lobby.models import User, WelcomeLink
from realtime.access.session_cookies import own_name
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
    only_looked.get(invite)
    came_late.get(mia.post("/play/friend/").url)
    assert can_play(only_looked)
    assert joined.post(invite).url.startswith("/t/")

    monkeypatch.setattr(private_site, "VISIT_LIFE", timedelta(seconds=-1))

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


ENDINGS = {
    "cancelled": lambda host, invite: host.post(invite + "cancel/"),
    "used": lambda host, invite: Client().post(invite),
    "expired": lambda host, invite: host.user.invites.update(expires_at=timezone.now()),
    "host banned": lambda host, invite: User.objects.filter(username="mia").update(is_active=False),
    "host deleted": lambda host, invite: host.user.delete(),
    "host not allowed in": lambda host, invite: User.objects.update(is_guest=True),
}


@pytest.mark.slow
@pytest.mark.parametrize("ending", ENDINGS)
def test_having_opened_an_invite_counts_only_while_it_is_one(settings, mia, ending):
    settings.SPEED_PRIVATE = False
    old_guest, early, late = Guest(), Client(), Client()
    settings.SPEED_PRIVATE = True
    invite = mia.post("/play/friend/").url
    for browser in old_guest, early:
        browser.get(invite)

    ENDINGS[ending](mia, invite)

    assert ">mia<" not in late.get(invite).text
    late.post(invite)
    assert [sign_up(each, "zoe").status_code for each in (old_guest, early, late)] == [403] * 3


def test_one_invite_that_has_ended_does_not_spoil_another(mia, client):
    good, cancelled = (mia.post("/play/friend/").url for _ in range(2))
    client.get(good)
    client.get(cancelled)

    mia.post(cancelled + "cancel/")

    assert can_play(client)


def test_a_guest_from_when_the_site_was_public_needs_an_invite_too(settings, mia):
    settings.SPEED_PRIVATE = False
    stranger, friend = Guest(), Guest()
    friend.post(mia.post("/play/friend/").url)
    settings.SPEED_PRIVATE = True

    assert can_play(friend)
    assert not can_play(stranger)
    assert sign_up(stranger, "zoe").status_code == 403
    stranger.get(mia.post("/play/friend/").url)
    assert can_play(stranger)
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


def test_the_owners_welcome_link_lets_the_first_players_in(settings):
    settings.SPEED_PUBLIC_URL, printed = "http://testserver", StringIO()
    call_command("welcome_link", stdout=printed)
    link, first, late = printed.getvalue().strip(), Client(), Client()

    assert late.get(link[:-4] + "/").status_code == 410
    assert first.get(link).url == "/"
    assert can_play(first)
    WelcomeLink.objects.update(expires_at=timezone.now())
    assert late.get(link).status_code == 410
    assert not can_play(late)


def revoke_by_command():
    call_command("welcome_link", "--revoke", stdout=StringIO())


def revoke_in_the_admin():
    boss, listing = Person("boss", is_staff=True, is_superuser=True), "/admin/lobby/welcomelink/"
    boss.post(listing + "add/")
    newest = WelcomeLink.objects.last()
    assert f"http://testserver{newest.get_absolute_url()}" in boss.get(listing).text
    chosen = list(WelcomeLink.objects.values_list("pk", flat=True))
    boss.post(listing, {"action": "revoke", "_selected_action": chosen})


def signed_link():
    """As 0.2.0 made them."""
    return f"/accounts/welcome/{signing.TimestampSigner(salt='welcome link', sep='.').sign('in')}/"


def stored_link():
    return welcome_links.make_link().get_absolute_url()


def ban_someone():
    user = User.objects.create_user("pest")
    user.is_active = False
    user.save(update_fields=["is_active"])


@pytest.mark.slow
@pytest.mark.parametrize("revoke", [revoke_by_command, revoke_in_the_admin, ban_someone])
@pytest.mark.parametrize("make", [stored_link, signed_link])
def test_revoking_ends_a_welcome_link_for_all_who_have_not_come_in(settings, make, revoke):
    settings.SPEED_PUBLIC_URL = "http://testserver"
    link, came_in, only_looked, late = make(), Client(), Client(), Client()
    for browser in came_in, only_looked:
        assert browser.get(link).url == "/"
    assert can_play(came_in)

    revoke()

    assert late.get(link).status_code == 410
    assert [can_play(each) for each in (came_in, only_looked, late)] == [True, False, False]
    late.get(stored_link())
    assert can_play(late)


def test_a_signed_link_lasts_only_its_week(monkeypatch):
    monkeypatch.setattr(welcome_links, "WELCOME_LIFE", timedelta(seconds=-1))

    assert Client().get(signed_link()).status_code == 410


def test_the_cookie_that_0_2_0_gave_works_until_a_link_is_revoked(client):
    name = own_name("invited")
    client.cookies[name] = signing.get_cookie_signer(salt=name).sign("yes")
    assert client.get("/accounts/signup/").status_code == 200

    revoke_by_command()

    assert client.get("/accounts/signup/").status_code == 403


@pytest.mark.parametrize("token", ["yes", "%00", "é", "a|b"])
def test_other_text_is_no_welcome_link(client, token):
    assert client.get(f"/accounts/welcome/{token}/").status_code == 410


def test_old_links_are_cleared_away():
    WelcomeLink.objects.create(expires_at=timezone.now() - timedelta(days=8))

    link = welcome_links.make_link()

    assert WelcomeLink.objects.get() == link


@pytest.mark.slow
@pytest.mark.parametrize("stuck", [")", ",", "!", "%20", ").", "%20see%20you"])
def test_the_welcome_link_works_with_a_message_stuck_to_it(stuck):
    tapped, pasted, path = Client(), Client(), welcome_links.make_link().get_absolute_url()

    tapped.get(path + stuck, follow=True)
    pasted.get("/i/", {"code": f"(http://testserver{path}{stuck}"}, follow=True)

    assert can_play(tapped)
    assert can_play(pasted)


def test_other_links_are_tidied_too_but_never_to_another_site():
    assert Client().get("/how-to-play/)").url == "/how-to-play/"
    for path in ("/how-to-play/more", "/nowhere/)", "/%5Cexample.com/)"):
        assert Client().get(path).status_code == 404
