"""A session lasts a year from its last use."""

from datetime import timedelta

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from realtime.access.session_cookies import own_name
from realtime.access.session_store import RENEW_WITHIN_S
from realtime.db import query_timeout

YEAR = timedelta(seconds=settings.SESSION_COOKIE_AGE)


def age(days):
    Session.objects.update(expire_date=timezone.now() + YEAR - timedelta(days=days))


def days_old(browser):
    row = Session.objects.get(pk=browser.cookies["sessionid"].value)
    return (timezone.now() + YEAR - row.expire_date).days


def renewed(response):
    lasting = {name for name, c in response.cookies.items() if c["max-age"] == YEAR.total_seconds()}
    return lasting - {"csrftoken"}


def before_renewing(action):
    def wrapper(execute, sql, *args):
        if sql.startswith('UPDATE "django_session"'):
            action()
        return execute(sql, *args)

    return connection.execute_wrapper(wrapper)


def test_a_page_renews_the_row_and_the_cookies_once_a_day(guest):
    age(days=300)

    assert renewed(guest.get("/")) == {"sessionid", own_name("device")}
    assert days_old(guest) == 0

    age(days=0.9)
    with before_renewing(lambda: pytest.fail("It was written again.")):
        assert not renewed(guest.get("/"))


def test_a_fetch_in_the_background_leaves_the_renewal_to_a_page(guest):
    age(days=300)

    guest.get("/", headers={"X-Live": "1"})

    assert days_old(guest) == 300


def test_another_sites_cookie_is_left_alone(guest):
    guest.cookies["sessionid"] = "x" * 32
    age(days=300)

    assert renewed(guest.get("/")) == {own_name("device")}


def test_a_renewal_that_fails_spoils_no_page_and_is_tried_again(guest):
    def refuse():
        raise OperationalError("database or disk is full")

    age(days=300)
    with transaction.atomic(), before_renewing(refuse):
        assert guest.get("/").status_code == 200
    assert days_old(guest) == 300

    assert renewed(guest.get("/"))


def test_a_renewal_hardly_waits_for_a_lock(guest):
    waits = []
    age(days=300)

    with before_renewing(lambda: waits.append(query_timeout.shortened(10))):
        guest.get("/")

    assert waits == [RENEW_WITHIN_S]


def test_a_session_that_ends_meanwhile_stays_ended(guest):
    age(days=300)

    with before_renewing(Session.objects.all().delete):
        response = guest.get("/")

    assert (response.status_code, renewed(response)) == (200, set())
    assert not Session.objects.exists()
