"""What the lobby tells the apps above it, and lends them."""

from datetime import timedelta
from unittest.mock import Mock, call

import pytest
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from games.models import Series
from lobby.accounts import extensions, guests, names
from lobby.accounts.data.deletion import delete_account
from lobby.models import User
from lobby.names import generated, rules
from tests.site.accounts.conftest import Guest, sign_in
from tests.site.arranged import arrange


@pytest.fixture
def app(monkeypatch):
    app = Mock(**{"export.return_value": {}, "in_use.return_value": Q(), "forgotten": []})
    app.forget = lambda user: app.forgotten.append(User.objects.get(pk=user.pk))
    hooks = (getattr(app, name) for name in extensions.Extension._fields)
    monkeypatch.setattr(extensions, "registered", [extensions.Extension(*hooks)])
    return app


def grow_old():
    User.objects.update(date_joined=timezone.now() - guests.UNUSED_LIFE - timedelta(days=1))


def test_it_adds_to_the_download(app, mia):
    app.export.return_value = {"rooms": ["NIGHT"]}

    assert mia.get("/accounts/data.json").json()["rooms"] == ["NIGHT"]


def test_it_hears_of_a_deletion_while_the_user_is_still_there(app, mia):
    delete_account(mia.user)

    assert app.forgotten == [mia.user]


def test_it_moves_a_guests_rows_before_the_guest_is_deleted(app, mia):
    guest = Guest()
    moved = []
    app.move.side_effect = lambda *users: moved.append((*users, len(app.forgotten)))

    sign_in(guest, "mia")

    assert moved == [(guest.user, mia.user, 0)]
    assert app.forgotten == [guest.user]


def test_it_hears_of_a_replaced_alias(app, mia):
    new = names.replace_alias(mia.user, "Pickle")

    assert app.replace_alias.mock_calls == [call(mia.user, "Pickle", new)]


def test_it_hears_of_each_guest_who_is_cleared_and_their_aliases_go(app, monkeypatch, mia):
    monkeypatch.setattr(guests, "CLEARED_AT_ONCE", 2)
    idle = [Guest() for _ in range(3)]
    arrange(mia, idle[0])
    Series.objects.update(closed_at=timezone.now())
    grow_old()

    assert guests.clear_unused() == 3
    assert set(app.forgotten) == {guest.user for guest in idle}
    assert Series.objects.values_list("alias_0", "alias_1").get() == ("Comet", "")


def test_it_can_keep_a_guest_from_being_cleared(app):
    host, idle = Guest(), Guest()
    app.in_use.return_value = Q(Exists(User.objects.filter(pk=OuterRef("pk"), id=host.user.pk)))
    grow_old()

    assert guests.clear_unused() == 1
    assert (User.objects.get(), app.forgotten) == (host.user, [idle.user])


def test_a_made_up_name_keeps_the_rules_and_makes_no_user():
    for name in (generated.made_up_name() for _ in range(20)):
        assert User().check_name(name) == name
    assert not User.objects.exists()


def test_the_length_of_a_name_can_be_checked_alone():
    rules.check_length("x" * rules.MAX_LENGTH)

    with pytest.raises(ValidationError, match="up to 30 letters"):
        rules.check_length("x" * (rules.MAX_LENGTH + 1))
