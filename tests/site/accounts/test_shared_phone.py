"""Someone signs in, or up, on a phone where a guest has played."""

import pytest

from games.models import Series
from lobby.accounts import recovery
from tests.site.accounts.conftest import NEW_PASSWORD, sign_in, sign_up, who
from tests.site.conftest import PASSWORD

QUESTION = "has played on this phone"


def by_password(browser, account, **answer):
    sign_in(browser, account.username, **answer)


def by_code(browser, account, **answer):
    typed = {"login": account.username, "code": recovery.issue_code(account)}
    browser.post("/accounts/password/reset/", {**typed, "password1": NEW_PASSWORD, **answer})


def by_admin(browser, account, **answer):
    browser.post("/admin/login/", {"username": account.username, "password": PASSWORD, **answer})


@pytest.fixture
def player(guest):
    guest.post("/play/bot/")
    return guest


def owner():
    return Series.objects.get().player_0


@pytest.mark.parametrize(
    "path", ["/accounts/login/", "/accounts/signup/", "/accounts/password/reset/", "/admin/login/"]
)
def test_the_form_asks_only_when_there_are_games(guest, path):
    assert QUESTION not in guest.get(path).text
    guest.post("/play/bot/")
    assert QUESTION in guest.get(path).text


@pytest.mark.parametrize("way", [by_password, by_code, by_admin])
@pytest.mark.parametrize("answer", [{}, {"guest_games": "keep"}])
def test_the_games_come_along_unless_the_answer_is_no(player, boss, way, answer):
    way(player, boss.user, **answer)

    assert owner() == boss.user
    player.post("/accounts/logout/")
    assert who(player) is None


@pytest.mark.parametrize("way", [by_password, by_code, by_admin])
@pytest.mark.parametrize("way_out", ["/accounts/logout/", "/admin/logout/"])
def test_games_that_were_left_are_back_after_signing_out(player, boss, way, way_out):
    way(player, boss.user, guest_games="leave")

    assert (who(player), owner()) == (boss.user, player.user)
    player.post(way_out)
    assert who(player) == player.user


def test_signing_up_can_leave_them_too(player):
    sign_up(player, "zoe", guest_games="leave")

    assert (who(player).username, owner().is_guest) == ("zoe", True)
    player.post("/accounts/delete/", {"password": PASSWORD})
    assert who(player) == player.user


def test_a_wrong_password_keeps_the_answer(player, mia):
    page = sign_in(player, "mia", "wrong", guest_games="leave").text

    assert 'value="leave" checked' in page
    assert 'value="keep" checked' not in page


def test_the_guest_is_back_after_the_account_is_signed_out_from_elsewhere(player, mia):
    sign_in(player, "mia", guest_games="leave")
    mia.post("/accounts/password/change/", {"password": PASSWORD, "password1": NEW_PASSWORD})
    player.get("/", headers={"X-Live": "1"})

    assert "You have been signed out" in player.post("/play/bot/").text
    assert who(player) == player.user
