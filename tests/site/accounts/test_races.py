"""A merge, a sign-up or a deletion lands in the middle of another request."""

from copy import deepcopy
from unittest.mock import Mock

import pytest
from django.db import IntegrityError, OperationalError
from django.test import Client
from psycopg.errors import DeadlockDetected

from games.models import Series
from lobby.accounts import backend, forms, guests, rate_limits
from lobby.accounts.data.deletion import delete_account
from lobby.accounts.sessions import retries
from lobby.admin import users
from lobby.invites import invites, last_terms
from lobby.models import User
from lobby.moderation import reports
from tests.site.accounts.conftest import NEW_PASSWORD, sign_in, sign_up, who
from tests.site.conftest import PASSWORD, befriend, challenge

pytestmark = pytest.mark.postgresql

# Foreign keys are checked at a commit.
commits = pytest.mark.django_db(transaction=True)


@pytest.fixture
def after(monkeypatch):
    """after(owner, name, action) does `action` once, as that function returns."""

    def patch(owner, name, action):
        original = getattr(owner, name)

        def interrupted(*args, **kwargs):
            monkeypatch.setattr(owner, name, original)
            result = original(*args, **kwargs)
            action()
            return result

        monkeypatch.setattr(owner, name, interrupted)

    return patch


@pytest.fixture
def player(guest):
    guest.post("/play/bot/")
    return guest


def other_tab(browser):
    tab = Client()
    tab.cookies = deepcopy(browser.cookies)
    return tab


@commits
@pytest.mark.parametrize("path", ["/play/daily/", "/play/bot/", "/accounts/nickname/", "join"])
def test_a_guest_who_is_merged_meanwhile_is_told_to_sign_in(player, mia, after, path):
    path = mia.post("/rooms/").url + "join/" if path == "join" else path
    after(guests, "player_for", lambda: sign_in(other_tab(player), "mia", guest_games="keep"))

    response = player.post(path, {"nickname": "Ben"})

    assert "You have been signed out" in response.text
    assert "sessionid" not in response.cookies
    assert (User.objects.get(), Series.objects.get().player_0) == (mia.user, mia.user)


def test_a_table_opened_just_before_a_merge_is_reached(guest, mia, after):
    tab = other_tab(guest)
    after(last_terms, "remember", lambda: sign_in(tab, "mia", guest_games="keep"))

    response = guest.post("/play/bot/", {"level": "fierce"})

    assert not response.cookies
    assert tab.get(response.url).status_code == 200


@commits
def test_a_challenge_to_a_friend_who_is_deleted_meanwhile_is_refused(mia, leo, after):
    befriend(mia, leo)
    after(invites.other_codes, "path_for", lambda: User.objects.filter(pk=leo.user.pk).delete())

    assert challenge(mia, leo).status_code < 500
    assert not mia.user.invites.filter(invitee=None).exists()


@pytest.mark.parametrize("answer", ["keep", "leave"])
def test_a_sign_in_to_an_account_deleted_meanwhile_loses_nothing(player, mia, after, answer):
    after(backend.NameBackend, "authenticate", lambda: delete_account(mia.user))

    page = sign_in(player, "mia", guest_games=answer)

    assert "go together" in page.text
    assert who(player) == Series.objects.get().player_0 == player.user


def test_a_merge_spares_a_guest_who_has_just_signed_up(player, mia, after):
    tab = other_tab(player)
    after(backend.NameBackend, "authenticate", lambda: sign_up(tab, "zoe", guest_games="keep"))

    sign_in(player, "mia", guest_games="keep")

    assert who(player) == mia.user
    assert who(tab) == Series.objects.get().player_0 == User.objects.get(username="zoe")


@pytest.mark.parametrize(("way", "first"), [(sign_up, "zoe"), (sign_in, "mia")])
def test_a_sign_up_that_comes_second_makes_an_account_of_its_own(player, mia, after, way, first):
    tab = other_tab(player)
    after(forms.SignupForm, "clean_username", lambda: way(tab, first, guest_games="keep"))

    sign_up(player, "ava", guest_games="keep")

    assert who(tab).username == Series.objects.get().player_0.username == first
    assert who(player).username == "ava"
    assert who(player).pk != player.user.pk


def test_a_merge_that_meets_a_deadlock_is_made_again_whole(player, mia, after):
    def deadlock():
        raise OperationalError from DeadlockDetected()

    after(reports, "move_reports", deadlock)

    sign_in(player, "mia", guest_games="keep")

    assert who(player) == User.objects.get() == Series.objects.get().player_0 == mia.user


@commits
def test_a_password_set_by_staff_does_not_bring_back_a_deleted_user(boss, mia, after):
    address = f"/admin/lobby/user/{mia.user.pk}/password/"
    after(users.UserAdmin, "get_object", lambda: delete_account(mia.user))

    response = boss.post(address, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})

    assert (response.status_code, User.objects.get()) == (404, boss.user)


def test_an_edit_by_staff_does_not_undo_a_sign_up(boss, guest, after):
    after(users.ChangeForm, "is_valid", lambda: sign_up(guest, "zoe"))
    typed = {"username": guest.user.username, "is_active": "on", "email": "zoe@example.com"}

    boss.post(f"/admin/lobby/user/{guest.user.pk}/change/", typed)

    assert User.objects.get(username="zoe", email="zoe@example.com").check_password(PASSWORD)


def test_an_error_that_keeps_coming_is_still_reported(guest, monkeypatch):
    monkeypatch.setattr(
        rate_limits, "RENAMES", broken := Mock(**{"spend.side_effect": IntegrityError})
    )

    with pytest.raises(IntegrityError):
        guest.post("/accounts/nickname/", {"nickname": "Ben"})

    assert broken.spend.call_count == 1 + retries.RETRIES
