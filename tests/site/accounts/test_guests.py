from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.utils import timezone

from games.models import Series
from games.series.opening import open_table
from games.table.terms import Level
from lobby.models import Invite, User
from tests.site.accounts.conftest import Guest, sign_in, sign_up, who
from tests.site.conftest import PASSWORD, played


def table(host, joiner):
    return joiner.post(host.post("/play/friend/").url).url


def test_a_guest_who_signs_up_becomes_the_account(guest):
    address = guest.post("/play/bot/").url
    assert guest.user.signed_up_at is None

    sign_up(guest, "mia", guest_games="keep")

    user = User.objects.get()
    assert (user.username, user.is_guest, user.was_guest) == ("mia", False, True)
    assert user.signed_up_at > user.date_joined
    assert guest.get(address).status_code == 200


def test_a_guest_may_keep_their_name(guest):
    sign_up(guest, guest.user.username)
    assert not who(guest).is_guest


@pytest.mark.slow
@pytest.mark.parametrize("door", ["/accounts/login/", "/admin/login/"])
def test_a_guest_who_signs_in_brings_tables_and_invites(guest, boss, leo, door):
    finished, _ = played(guest, leo, 0, 0, 0, 0)
    tables = [table(guest, leo), table(leo, guest), guest.post("/play/bot/").url]
    guest.post("/play/friend/")

    guest.post(
        door, {"login": "boss", "username": "boss", "password": PASSWORD, "guest_games": "keep"}
    )

    assert [guest.get(address).status_code for address in tables] == [200] * 3
    assert Series.objects.get(pk=finished.pk).names == ("boss", "leo")
    assert Invite.objects.open().get().host == boss.user
    assert Invite.objects.get(host=leo.user).accepted_by == boss.user
    assert not User.objects.filter(is_guest=True).exists()


def test_series_against_the_account_stay_the_guests(guest, mia):
    open_table(guest.user.pk, mia.user.pk)
    open_table(mia.user.pk, guest.user.pk)

    sign_in(guest, "mia", guest_games="keep")

    assert who(guest) == mia.user
    assert Series.objects.played_by(guest.user.pk).played_by(mia.user.pk).count() == 2


def test_a_wrong_password_moves_nothing(guest, mia):
    guest.post("/play/bot/")
    sign_in(guest, "mia", "not it", guest_games="keep")
    assert Series.objects.get().player_0 == guest.user


def test_only_old_guests_who_never_played_are_cleared(mia):
    idle, never_dealt, player, inviter, seated = (Guest() for _ in range(5))
    open_table(never_dealt.user.pk, Level.GENTLE)
    played(mia, player, 0)
    Series.objects.update(closed_at=timezone.now())
    inviter.post("/play/friend/")
    seated.post("/play/bot/")
    User.objects.update(date_joined=timezone.now() - timedelta(days=8))
    newcomer = Guest()
    Session.objects.filter(pk=idle.session.session_key).update(expire_date=timezone.now())

    call_command("clear_guests", stdout=(said := StringIO()))

    assert said.getvalue() == "Guests deleted: 2\n"
    assert set(User.objects.all()) == {p.user for p in (mia, player, inviter, seated, newcomer)}
    assert Session.objects.count() == 6
