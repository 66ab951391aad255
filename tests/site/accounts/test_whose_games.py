"""Someone signs in, or up, on a phone where a guest has played."""

from urllib.parse import urlsplit

import pytest

from games.models import Series
from lobby.accounts.data.deletion import delete_account
from lobby.accounts.passwords import recovery
from lobby.models import User
from tests.site.accounts.conftest import NEW_PASSWORD, sign_in, sign_up, who
from tests.site.conftest import PASSWORD, without_name_tags

QUESTION = "has played on this phone"


def by_password(browser, account, **answer):
    return sign_in(browser, account.username, **answer)


def by_code(browser, account, **answer):
    typed = {"login": account.username, "code": recovery.issue_code(account)}
    return browser.post("/accounts/password/reset/", {**typed, "password1": NEW_PASSWORD, **answer})


def by_link(browser, account, **answer):
    account.refresh_from_db()
    link = urlsplit(recovery.reset_link(browser.get("/").wsgi_request, account)).path
    return browser.post(link, {"password1": NEW_PASSWORD, **answer})


def by_signing_up(browser, account, **answer):
    return sign_up(browser, "zoe", **answer)


def by_admin(browser, account, **answer):
    typed = {"username": account.username, "password": PASSWORD}
    return browser.post("/admin/login/", typed | answer)


WAYS_IN = [by_password, by_code, by_link, by_admin]


@pytest.fixture
def player(guest):
    guest.post("/play/bot/")
    return guest


def owner():
    return Series.objects.get().player_0


@pytest.mark.parametrize("path", ["/accounts/login/", "/accounts/signup/"])
def test_the_form_mentions_games_only_when_there_are_some(guest, path):
    assert "guest_games" not in guest.get(path).text
    guest.post("/play/bot/")
    page = guest.get(path).text
    assert "guest_games" in page
    assert " checked" not in page


@pytest.mark.parametrize("answer", [{}, {"guest_games": "maybe"}])
def test_without_an_answer_a_sign_up_changes_nothing_and_asks_again(player, answer):
    page = sign_up(player, "zoe", **answer).text

    assert QUESTION in page
    assert "Tell us if the games on this phone are yours." in page
    assert " checked" not in page
    assert f'value="{PASSWORD}"' in page
    assert who(player) == owner() == User.objects.get(is_guest=True)


def test_a_child_who_has_only_a_name_so_far_is_not_merged_away(guest, mia):
    guest.post("/accounts/nickname/", {"nickname": "Ben"})
    sign_in(guest, "mia")
    guest.post("/accounts/logout/")

    assert who(guest) == guest.user


@pytest.mark.slow
@pytest.mark.parametrize("way", [*WAYS_IN, by_signing_up])
def test_a_guest_with_nothing_to_lose_needs_no_answer(guest, boss, way):
    way(guest, boss.user)

    assert not who(guest).is_guest
    assert not User.objects.filter(is_guest=True).exists()


def test_it_asks_by_the_name_that_the_guest_has_seen(guest, mia):
    def question():
        return without_name_tags(guest.get("/accounts/signup/"))

    guest.post(mia.post("/rooms/").url + "join/", {"nickname": "Ben"})
    assert f"Ben {QUESTION}" in question()

    guest.post("/accounts/nickname/", {"nickname": "Benny"})
    assert f"Benny {QUESTION}" in question()


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS_IN)
def test_the_games_come_along_if_the_answer_is_yes(player, boss, way):
    way(player, boss.user, guest_games="keep")

    assert owner() == boss.user
    player.post("/accounts/logout/")
    assert who(player) is None


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS_IN)
@pytest.mark.parametrize(
    ("answer", "way_out"), [({}, "/accounts/logout/"), ({"guest_games": "leave"}, "/admin/logout/")]
)
def test_otherwise_they_are_back_after_signing_out(player, boss, way, answer, way_out):
    way(player, boss.user, **answer)

    assert (who(player), owner()) == (boss.user, player.user)
    player.post(way_out)
    assert who(player) == player.user


def test_signing_up_can_leave_them_too(player):
    sign_up(player, "zoe", guest_games="leave")

    assert (who(player).username, owner().is_guest) == ("zoe", True)
    player.post("/accounts/delete/", {"password": PASSWORD})
    assert who(player) == player.user


def test_a_wrong_password_keeps_the_answer(player, mia):
    assert 'value="keep" checked' in sign_in(player, "mia", "wrong", guest_games="keep").text


def test_the_guest_is_offered_after_the_account_is_signed_out_from_elsewhere(player, mia):
    sign_in(player, "mia", guest_games="leave")
    mia.post("/accounts/password/change/", {"password": PASSWORD, "password1": NEW_PASSWORD})
    player.get("/", headers={"X-Live": "1"})

    page = player.post("/play/bot/").text

    assert "You have been signed out" in page
    assert f'name="name" value="{player.user}"' in page


def test_the_guest_is_back_after_the_account_is_deleted_elsewhere(player, mia):
    sign_in(player, "mia", guest_games="leave")
    delete_account(mia.user)

    player.get("/")

    assert who(player) == player.user
