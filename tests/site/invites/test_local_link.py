"""The link to the server's .local name, and the pass that takes a guest there."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.template.loader import render_to_string
from django.test import Client, RequestFactory

from lobby.accounts.guests import passes
from lobby.codes.addresses import local_name
from lobby.models import User
from tests.site.conftest import Person, played, without_name_tags


@pytest.fixture(autouse=True)
def _on_a_home_network(settings):
    settings.ALLOWED_HOSTS = ["*"]
    settings.SPEED_LOOPBACK_ONLY = False


@pytest.fixture
def guest():
    return Person("LuckyOtter1", is_guest=True)


@pytest.fixture
def series(guest, mia):
    return played(mia, guest)[0]


def link(person, series, host="192.168.1.5:8000"):
    request = RequestFactory().get("/", headers={"host": host})
    request.user = User.objects.get(pk=person.user.pk)
    html = render_to_string("lobby/local_link.html", {"series": series}, request)
    return re.search('href="(.*?)"', html)[1] if html.strip() else None


def pass_of(guest, series):
    return link(guest, series).partition("?pass=")[2]


def carry_on(browser, series, token):
    return browser.post(f"/t/{series.pk}/carry-on/", {"pass": token}, follow=True)


def test_the_link_is_only_for_a_bare_address_on_a_home_network(mia, series, settings):
    assert link(mia, series) == f"http://{local_name()}:8000/t/{series.pk}/"
    assert link(mia, series, "[fd00::5]") == f"http://{local_name()}/t/{series.pk}/"
    assert link(mia, series, "cards.test:8000") is None
    settings.SPEED_LOOPBACK_ONLY = True
    assert link(mia, series) is None
    settings.SPEED_LOOPBACK_ONLY, settings.SPEED_PUBLIC_URL = False, "http://192.168.1.5:8000"
    assert link(mia, series) is None


def test_a_guest_carries_on_by_a_post_and_only_once(guest, series):
    token, browser, late = pass_of(guest, series), Client(), Client()
    for _ in range(2):
        page = browser.get(series.get_absolute_url(), {"pass": token})
        assert "Carry on as LuckyOtter1" in without_name_tags(page)
    assert get_user(browser).is_anonymous

    assert carry_on(browser, series, token).redirect_chain == [(series.get_absolute_url(), 302)]

    assert get_user(browser) == get_user(guest) == guest.user
    assert "This link has expired" in carry_on(late, series, token).text
    assert get_user(late).is_anonymous


def test_an_old_pass_says_what_to_do(guest, series, monkeypatch):
    token = pass_of(guest, series)
    monkeypatch.setattr(passes, "LIFE", timedelta(seconds=-1))

    assert "reload it" in Client().get(series.get_absolute_url(), {"pass": token}).text
    assert carry_on(Client(), series, token).status_code == 403


@pytest.mark.parametrize("change", [{"is_guest": False}, {"is_active": False}])
def test_a_pass_dies_with_a_sign_up_or_a_ban(guest, series, change):
    token = pass_of(guest, series)
    User.objects.filter(pk=guest.user.pk).update(**change)

    assert carry_on(Client(), series, token).status_code == 403


def test_a_damaged_pass_or_one_for_another_table_signs_nobody_in(guest, series):
    browser, elsewhere = Client(), pass_of(guest, played(guest, "casual")[0])

    for token in ("", "é:\0", "x" * 9000, pass_of(guest, series)[:-1], elsewhere):
        assert carry_on(browser, series, token).status_code == 403
    assert get_user(browser).is_anonymous


def test_whoever_is_signed_in_there_is_warned(guest, series, leo):
    page = leo.get(series.get_absolute_url(), {"pass": pass_of(guest, series)})

    assert "This will sign leo out." in without_name_tags(page)
