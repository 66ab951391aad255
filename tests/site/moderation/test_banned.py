from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from lobby.accounts import guests
from lobby.models import User
from tests.site.accounts.conftest import Guest, sign_in, sign_up, who
from tests.site.conftest import played

NEWS = "An admin has switched your account off"


def test_a_banned_player_is_told_so_at_their_table_and_on_the_front_page(mia, leo, outsider):
    table = played(mia, leo)[0].get_absolute_url()
    mia.user.is_active = False
    mia.user.save()

    for path in (table, "/", table):
        page = mia.get(path).text
        assert NEWS in page
        assert "its two players" not in page
        assert not any(NEWS in other.get(path).text for other in (leo, outsider, Client()))


@pytest.fixture
def banned(leo):
    guest = Guest()
    played(guest, leo, 0, 0, 0, 0)
    User.objects.filter(pk=guest.user.pk).update(is_active=False)
    return guest


def test_a_banned_guest_cannot_start_again_in_the_same_browser(banned, leo):
    invite = leo.post("/play/friend/").url
    banned.post("/accounts/logout/")
    tries = [banned.post(path) for path in ("/play/bot/", "/play/friend/", invite)]
    tries += [sign_up(banned, "zoe"), banned.post("/accounts/nickname/", {"nickname": "zoe"})]

    assert all(each.status_code == 403 and NEWS in each.text for each in tries)
    assert User.objects.count() == 2


def test_unban_gives_the_history_back_though_others_used_the_phone(banned, mia):
    banned.post("/play/bot/")
    sign_in(banned, "mia")
    assert who(banned) == mia.user
    banned.post("/accounts/logout/")
    assert banned.post("/play/bot/").status_code == 403

    User.objects.update(is_active=True)

    banned.post("/accounts/switch/", {"name": str(banned.user)})
    assert who(banned) == banned.user
    assert "Match 1" in banned.get("/history/").text


def test_a_ban_outlasts_the_clearing_of_guests_who_never_played():
    guest = Guest()
    User.objects.update(is_active=False, date_joined=timezone.now() - timedelta(days=30))

    guests.clear_unused()

    assert guest.post("/play/bot/").status_code == 403


def test_a_banned_accounts_browser_stays_barred_though_others_use_it(mia, leo):
    User.objects.filter(pk=mia.user.pk).update(is_active=False)
    sign_in(mia, "leo")
    assert mia.post("/play/bot/").status_code == 302
    mia.post("/accounts/logout/")

    assert NEWS in mia.post("/play/bot/").text
    User.objects.update(is_active=True)
    assert who(mia) is None
    assert mia.post("/play/bot/").status_code == 302
