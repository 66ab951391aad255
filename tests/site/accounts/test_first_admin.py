import pytest
from django.test import Client
from django.utils import timezone

from lobby.accounts import first_admin
from lobby.models import SignInCode, User
from tests.site.accounts.conftest import problems, who
from tests.site.conftest import PASSWORD


def become(browser, link, name="admin", password=PASSWORD):
    return browser.post(link, {"username": name, "password1": password})


def test_the_link_makes_one_admin_even_on_a_private_site(guest, settings):
    settings.SPEED_PRIVATE = True
    link = first_admin.new_link()
    assert guest.get(link + ".").status_code == 200
    assert "8" in problems(become(guest, link, password="short"))

    assert become(guest, link).url == "/admin/"

    assert guest.get("/admin/lobby/user/").status_code == 200
    assert User.objects.get(pk=guest.user.pk).is_guest
    User.objects.filter(is_superuser=True).delete()
    assert become(Client(), link).status_code == 410


def test_an_owner_who_already_plays_proves_that_the_account_is_theirs(client, mia):
    link = first_admin.new_link()

    assert "type its password" in problems(become(client, link, "Mia", "not her password"))
    assert first_admin.is_needed()
    become(client, link, "Mia")

    assert who(client) == User.objects.get(is_superuser=True, is_staff=True) == mia.user


@pytest.mark.parametrize("fault", ["cut short", "replaced", "old", "there is one"])
def test_otherwise_it_makes_nobody(client, mia, fault):
    link = first_admin.new_link()
    if fault == "replaced":
        first_admin.new_link()
    elif fault == "old":
        SignInCode.objects.update(expires_at=timezone.now())
    elif fault == "there is one":
        mia.user.change(is_superuser=True)

    assert become(client, link[:-1] if fault == "cut short" else link).status_code == 410
    assert User.objects.get() == mia.user
