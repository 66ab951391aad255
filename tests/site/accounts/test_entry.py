import html
import re

import pytest
from django.contrib.auth.hashers import check_password, make_password

from lobby.models import User
from tests.site.accounts.conftest import problems, sign_in, sign_up, who
from tests.site.conftest import PASSWORD, Person


def test_signing_in_and_out(client, mia):
    sign_in(client, "Mia ")
    assert who(client) == mia.user

    client.get("/accounts/logout/")
    assert who(client) == mia.user
    client.post("/accounts/logout/")
    assert who(client) is None


def test_siblings_share_an_address_and_no_email_is_sent(client, guest, mailoutbox):
    sign_up(client, "mia", email=" Parent@Example.com")
    sign_up(guest, "leo", email="parent@example.com", password2=PASSWORD)

    assert User.objects.filter(email="parent@example.com").count() == 2
    assert mailoutbox == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("posted", "reason"),
    [
        ({"password2": "something else"}, "not the same"),
        ({"password2": ""}, "not the same"),
        ({"password1": "zq7"}, "too short"),
        ({"password1": "password"}, "too easy"),
        ({"password1": ""}, "Type a password"),
        ({"email": "mum"}, "not an email"),
    ],
)
def test_a_refused_sign_up_says_why_and_leaves_the_guest_a_guest(guest, posted, reason):
    response = sign_up(guest, "mia", **posted)

    assert reason in problems(response)
    assert 'value="mia"' in response.text
    assert who(guest).is_guest


def test_a_mistyped_password_then_sign_up_still_ends_at_the_invite(client, mia):
    invite = mia.post("/play/friend/").url
    page = client.get("/accounts/login/", {"next": invite})

    def hidden_next(page):
        return re.search(r'name="next" value="([^"]*)"', page.text)[1]

    page = sign_in(client, "leo", "not it", next=hidden_next(page))
    assert "don't go together" in problems(page)
    page = client.get(html.unescape(re.search(r'href="([^"]*)">New here', page.text)[1]))
    page = sign_up(client, "MIA", next=hidden_next(page))

    assert sign_up(client, "leo", next=hidden_next(page)).url == invite
    assert "Get your recovery code" in client.get(invite).text


def test_next_never_leads_to_another_site(client, mia):
    away = {"next": "//elsewhere.example/"}

    assert sign_in(client, "mia", **away).url == "/"
    assert client.get("/accounts/signup/", away).url == "/"
    assert client.post("/accounts/recovery-code/hide/", away).url == "/"


def test_a_switched_off_account_is_told_so_only_with_its_password(guest):
    Person("mia", is_active=False)

    assert "don't go together" in problems(sign_in(guest, "mia", "not it"))
    assert "switched off" in guest.get(sign_in(guest, "mia").url).text
    assert who(guest) == guest.user


def test_passwords_are_hashed_with_argon2id_on_one_thread(settings):
    settings.PASSWORD_HASHERS = ["lobby.accounts.passwords.hashers.LightArgon2Hasher"]
    hashed = make_password(PASSWORD)

    assert hashed.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
    assert check_password(PASSWORD, hashed)
    assert not check_password("not it", hashed)
