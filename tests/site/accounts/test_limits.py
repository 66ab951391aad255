import pytest
from django.test import Client
from django.utils import timezone

from lobby.accounts import rate_limits
from lobby.accounts.passwords import recovery
from lobby.models import Tally, User
from tests.site.accounts.conftest import NEW_PASSWORD, phone, problems, sign_in, sign_up
from tests.site.conftest import PASSWORD


@pytest.mark.slow
def test_a_class_behind_one_address_plays_signs_up_and_signs_in_with_typos():
    for number in range(30):
        child, name = phone(), f"pupil {number}"
        assert child.post("/play/bot/").status_code == 302
        sign_up(child, name, guest_games="keep", password1="short")
        assert sign_up(child, name, guest_games="keep").status_code == 302
        child.post("/accounts/logout/")
        for _ in range(3):
            sign_in(child, name, "typo")
        assert sign_in(child, name).status_code == 302


def test_one_childs_wrong_passwords_lock_out_nobody_else(mia, leo):
    pest = phone()
    answers = [sign_in(pest, name, "guess").status_code for name in ["mia", "MIA "] * 10]
    spent = list(Tally.objects.values())

    assert answers == [200] * 8 + [429] * 12
    refused = sign_in(pest, "mia")
    assert "Wait 10 minutes" in problems(refused)
    assert int(refused["Retry-After"]) > 500
    assert list(Tally.objects.values()) == spent
    assert sign_in(phone(), "mia").status_code == 302
    assert sign_in(pest, "leo").status_code == 302


@pytest.mark.slow
def test_one_browser_cannot_spend_the_addresses_tries_on_many_names(mia):
    pest = phone()
    answers = [sign_in(pest, f"name {number}", "guess").status_code for number in range(42)]

    assert answers == [200] * 40 + [429] * 2
    assert sign_in(phone(), "mia").status_code == 302


def test_dropping_cookies_is_limited_too_until_the_time_is_up(mia):
    assert [sign_in(phone(), "mia", "guess").status_code for _ in range(21)][-2:] == [200, 429]
    assert sign_in(phone(REMOTE_ADDR="192.0.2.7"), "mia").status_code == 302

    Tally.objects.update(expires_at=timezone.now())
    assert sign_in(phone(), "mia").status_code == 302


@pytest.mark.slow
def test_right_passwords_are_not_counted(mia):
    assert {sign_in(phone(), "mia").status_code for _ in range(22)} == {302}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("address", "wrong", "most"),
    [
        ("/admin/login/", {"username": "boss", "password": "guess"}, 8),
        ("/accounts/password/reset/", {"login": "boss", "code": "X", "password1": PASSWORD}, 8),
        ("/accounts/password/reset/email/", {"email": "mum@example.com"}, 5),
        ("/accounts/password/reset/1/x-y/", {}, 100),
        ("/accounts/delete/", {"password": "guess"}, 8),
        ("/accounts/name/", {"username": "chief"}, 10),
    ],
)
def test_every_form_is_limited_unless_limits_are_off(boss, settings, address, wrong, most):
    settings.SPEED_SENDS_EMAIL = True
    boss.get("/accounts/name/")
    answers = [boss.post(address, wrong).status_code for _ in range(most + 1)]

    assert answers.index(429) == most
    settings.SPEED_RATE_LIMITS = False
    assert boss.post(address, wrong).status_code != 429


def test_a_child_who_is_locked_out_can_still_use_their_code(mia):
    child = phone()
    assert [sign_in(child, "mia", "guess").status_code for _ in range(9)][-1] == 429

    posted = {"login": "mia", "code": recovery.issue_code(mia.user), "password1": NEW_PASSWORD}
    assert child.post("/accounts/password/reset/", posted).status_code == 302


def test_new_guests_and_sign_ups_are_limited_by_address():
    for limit in (rate_limits.GUESTS, rate_limits.SIGN_UPS):
        for _ in range(limit.most):
            limit.spend("127.0.0.1")

    assert Client().post("/play/bot/").status_code == 429
    assert sign_up(Client(), "mia").status_code == 429
    assert not User.objects.exists()
    assert sign_up(Client(REMOTE_ADDR="192.0.2.7"), "mia").status_code == 302
