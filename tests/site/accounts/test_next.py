"""Where signing in leads."""

from urllib.parse import parse_qs, urlsplit
from uuid import UUID

import pytest
from django.test import Client

from tests.site.accounts.conftest import sign_in, sign_up
from tests.site.conftest import PASSWORD

ACTIONS = [
    *("/friends/link/", "/play/challenge/1/", f"/t/{UUID(int=1)}/befriend/"),
    *("/friends/request/", "/friends/block/", "/friends/1/accept/"),
    *("/accounts/name/", "/accounts/delete/"),
]
FORMS = ["/accounts/login/", "/accounts/signup/", "/accounts/password/reset/", "/admin/login/"]


@pytest.mark.slow
@pytest.mark.parametrize("action", ACTIONS)
def test_an_action_while_signed_out_ends_at_a_page(client, mia, action):
    [wanted] = parse_qs(urlsplit(client.post(action).url).query)["next"]

    assert client.get(sign_in(client, "mia", next=wanted).url).status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize("url", ["http://[", "//[", "/\t/[", "//a\u2100b/", "word", "\0"])
def test_a_next_that_is_no_address_is_ignored(client, boss, url):
    broken = {"next": url}

    assert [client.get(form, broken).status_code for form in FORMS] == [200] * len(FORMS)
    assert sign_up(Client(), "leo", **broken).url == sign_in(client, "boss", **broken).url == "/"
    assert client.get("/accounts/login/", broken).url == "/"
    for page in ("/accounts/name/", "/accounts/logout/"):
        assert client.get(page, broken).status_code == 200
    for action in ("/accounts/recovery-code/hide/", "/accounts/logout/"):
        assert client.post(action, broken).url == "/"
    staff = {"username": "boss", "password": PASSWORD}
    assert client.post("/admin/login/", staff | broken).status_code == 302
    assert client.post("/admin/logout/", broken).status_code in (200, 302)
