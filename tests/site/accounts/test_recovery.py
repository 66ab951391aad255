import re
import socket
from datetime import datetime, timedelta
from urllib.parse import urlsplit

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import get_hasher
from django.contrib.auth.models import Permission
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session
from django.core.exceptions import ImproperlyConfigured

from lobby.accounts.passwords import recovery
from lobby.models import User
from speedsite.config import mail
from tests.site.accounts.conftest import (
    NEW_PASSWORD,
    phone,
    problems,
    shown_code,
    sign_in,
    sign_up,
    who,
)
from tests.site.conftest import PASSWORD, Person, played

BY_EMAIL = "/accounts/password/reset/email/"


@pytest.fixture(autouse=True)
def _public_site(settings):
    settings.SPEED_PUBLIC_URL = "https://speed.example.com"
    settings.SPEED_SENDS_EMAIL = True


def recover(browser, name, code, **more):
    posted = {"login": name, "code": code, "password1": NEW_PASSWORD, **more}
    return browser.post("/accounts/password/reset/", posted)


def links_in(text):
    return [urlsplit(url).path for url in re.findall(r"https://speed\.example\.com/[^\s<]+", text)]


def make_links(admin, *people):
    posted = {"action": "make_reset_links", "_selected_action": [p.user.pk for p in people]}
    return links_in(admin.post("/admin/lobby/user/", posted, follow=True).text)


def helper(*permissions):
    person = Person("helper", is_staff=True)
    person.user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    return person


def test_the_code_shows_until_dismissed_and_the_server_keeps_only_its_hash(client):
    sign_up(client, "mia")
    code = shown_code(client)

    stored = str([*User.objects.values(), *(row.get_decoded() for row in Session.objects.all())])
    assert code.replace("-", "") not in stored.replace("-", "")
    assert shown_code(client) == code
    assert client.post("/accounts/recovery-code/hide/", {"next": "/history/"}).url == "/history/"
    assert shown_code(client) is None


def test_the_next_player_on_the_phone_does_not_see_the_code(client, leo):
    sign_up(client, "mia")
    client.force_login(leo.user)
    assert shown_code(client) is None


def test_a_code_works_once_however_it_is_typed(client, guest):
    sign_up(client, "mia")
    code = shown_code(client)

    assert "too short" in problems(recover(guest, "mia", code, password1="zq7"))
    assert recover(guest, "Mia ", code.lower().replace("-", " "), next="/i/A/").url == "/i/A/"

    assert who(guest).check_password(NEW_PASSWORD)
    assert who(client) is None
    assert "don't go together" in problems(recover(client, "mia", code))
    assert recover(client, "mia", shown_code(guest)).status_code == 302


def test_a_code_opens_no_other_account(client, mia, leo, guest):
    code = recovery.issue_code(mia.user)
    for name, typed in [("leo", code), ("leo", "-"), (guest.user.username, "-"), ("nobody", code)]:
        assert "don't go together" in problems(recover(client, name, typed))


def test_of_two_requests_with_one_code_only_the_first_counts(mia):
    code = recovery.issue_code(mia.user)
    first, second = (recovery.account_with_code("mia", code) for _ in range(2))

    assert recovery.reset_password(first, NEW_PASSWORD)
    assert not recovery.reset_password(second, "some other one")
    assert sign_in(phone(), "mia", NEW_PASSWORD).status_code == 302


def test_a_new_code_replaces_the_old(client, mia):
    old = recovery.issue_code(mia.user)
    mia.post("/accounts/recovery-code/", {"password": PASSWORD})

    assert recover(client, "mia", old).status_code == 200
    assert recover(client, "mia", shown_code(mia)).status_code == 302


def test_siblings_each_get_a_named_link_that_works_once(client, mailoutbox):
    leo, mia = (Person(name, email="mum@example.com") for name in ("leo", "mia"))

    client.post(BY_EMAIL, {"email": " Mum@example.com"})

    [email] = mailoutbox
    for_leo, for_mia = links_in(email.body)
    assert f"for mia:\nhttps://speed.example.com{for_mia}" in email.body
    assert "mia" in client.get(for_mia).text
    client.post(for_mia, {"password1": NEW_PASSWORD})
    assert (who(client), who(leo)) == (mia.user, leo.user)
    assert [client.get(link).status_code for link in (for_mia, for_leo)] == [410, 200]


def test_an_unknown_address_gets_the_same_answer_and_no_email(client, mailoutbox):
    assert "on its way" in client.post(BY_EMAIL, {"email": "a@example.com"}, follow=True).text
    assert mailoutbox == []


def test_a_mail_server_that_is_down_is_explained(client, settings):
    Person("mia", email="mum@example.com")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = not_listening.getsockname()

        assert "could not send" in problems(client.post(BY_EMAIL, {"email": "mum@example.com"}))


def test_without_a_mail_server_email_is_not_offered(client, settings):
    assert BY_EMAIL in client.get("/accounts/password/reset/").text
    settings.SPEED_SENDS_EMAIL = False
    assert BY_EMAIL not in client.get("/accounts/password/reset/").text
    assert client.post(BY_EMAIL, {"email": "mum@example.com"}).status_code == 404


def test_email_url_is_read():
    server = mail.server("smtp+tls://me%40example.com:p%2Fw+@mail.example.com")

    assert server[1:] == ("mail.example.com", 587, "me@example.com", "p/w+", True, False)
    assert mail.sender("", server, "") == "Speed <me@example.com>"


@pytest.mark.parametrize("url", ["host", "smtp://", "smtp://me:hunter2@h:x", "smtp://h?tls=1"])
def test_a_malformed_email_url_is_named_without_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL") as refusal:
        mail.server(url)
    assert "hunter2" not in str(refusal.value)


def test_an_admins_link_is_logged_fits_one_account_and_lasts_a_day(client, mia, leo, monkeypatch):
    [link] = make_links(helper("change_user"), mia)

    assert LogEntry.objects.get().object_id == str(mia.user.pk)
    assert client.get(link).status_code == 200
    for other in (leo.user.pk, 10**30):
        assert client.get(link.replace(f"/{mia.user.pk}/", f"/{other}/")).status_code == 410
    later = datetime.now() + timedelta(hours=25)  # noqa: DTZ005
    monkeypatch.setattr(default_token_generator, "_now", lambda: later)
    assert client.post(link, {"password1": NEW_PASSWORD}).status_code == 410


def test_links_need_the_change_permission(mia, leo):
    assert make_links(helper("view_user"), mia) == make_links(leo, mia) == []


def test_only_a_superuser_manages_staff(boss, guest, mia):
    staff = helper("change_user", "delete_user")
    users = "/admin/lobby/user"

    assert make_links(staff, boss, staff, guest) == []
    assert len(make_links(boss, staff)) == 1
    for page in ("password", "change", "delete"):
        assert staff.post(f"{users}/{boss.user.pk}/{page}/", {"post": "yes"}).status_code == 403
    promotion = {"username": "mia", "is_active": "on", "is_superuser": "on"}
    assert staff.post(f"{users}/{mia.user.pk}/change/", promotion).status_code == 302
    assert not who(mia).is_superuser


@pytest.mark.slow
def test_the_recovery_code_is_on_no_page_that_others_may_see(leo):
    sign_up(browser := phone(), "mia")
    code = shown_code(browser)
    tables = [browser.post(path).url for path in ("/play/bot/", "/play/daily/")]
    invites = [each.post("/play/friend/").url for each in (browser, leo)]
    room = browser.post("/rooms/").url
    browser.user = who(browser)
    match = played(browser, leo, 0, 0, 0, 0)[0].matches.get()
    replay = match.rounds.first().get_absolute_url()
    results = [match.get_absolute_url(), replay, f"{replay}share/", "/daily/", "/profile/"]

    for path in [*tables, *invites, room, f"{room}screen/", "/tv/", *results]:
        page = browser.get(path, follow=True)
        assert page.status_code == 200, path
        assert code not in page.text, path
    assert 'href="/accounts/">Get your recovery code' in browser.get(tables[0]).text
    assert code in browser.get("/accounts/").text
    assert code in browser.get("/").text


def test_a_fetch_that_left_with_the_old_session_does_not_undo_the_new_one(mia):
    in_flight = phone()
    in_flight.cookies["sessionid"] = mia.cookies["sessionid"].value
    link = urlsplit(recovery.reset_link(mia.get("/").wsgi_request, who(mia))).path
    mia.post(link, {"password1": NEW_PASSWORD})

    mia.cookies.update(in_flight.get("/", headers={"X-Live": "1"}).cookies)

    assert who(mia) == mia.user


def test_changing_the_password_replaces_the_code(client):
    sign_up(client, "mia")
    old = shown_code(client)

    client.post("/accounts/password/change/", {"password": PASSWORD, "password1": "green tea cups"})

    assert recover(phone(), "mia", old).status_code == 200
    assert recover(phone(), "mia", shown_code(client)).status_code == 302


@pytest.mark.parametrize("usable", ["true", "false"])
def test_a_password_set_by_staff_ends_the_code(mia, boss, usable):
    code = recovery.issue_code(mia.user)
    typed = {"password1": "green tea cups", "password2": "green tea cups"}
    posted = {**typed, "usable_password": usable, "unset-password": "1"}

    assert boss.post(f"/admin/lobby/user/{mia.user.pk}/password/", posted).status_code == 302

    assert recovery.account_with_code("mia", code) is None


def test_strengthening_the_hash_at_sign_in_keeps_the_code(mia, monkeypatch):
    code, before = recovery.issue_code(mia.user), mia.user.password
    monkeypatch.setattr(type(get_hasher()), "must_update", lambda *_: True)

    sign_in(phone(), "mia")

    assert recovery.account_with_code("mia", code).password != before
