"""No number in a path, a query or a form can crash a page."""

import re

import pytest
from django.urls import URLResolver, get_resolver, resolve

from tests.site.conftest import Person, played

pytestmark = [pytest.mark.slow, pytest.mark.postgresql]

IDS = ["0", str(2**31), str(2**63), "9" * 400, "9" * 5_000]
NUMBERS = ["-1", str(2**63), "9" * 5_000, "1e999", "nan", "²", "0001-01-01", "9999-12-31"]


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


@pytest.fixture
def boss():
    return Person("boss", is_staff=True, is_superuser=True)


@pytest.fixture
def fill(boss, leo, settings):
    """fill(route, **chosen) gives a path, in which all that was not chosen is real."""
    settings.SPEED_RATE_LIMITS = False
    series, _ = played(boss, leo, 0, 0, 0, 0)
    real = {"table_id": series.pk, "match_id": series.matches.get().pk, "user_id": leo.user.pk}
    real |= {"code": boss.post("/rooms/").url.split("/")[2], "action": "accept"}

    def filled(route, **chosen):
        values = real | chosen
        return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda at: str(values.get(at[1], 1)), route)

    return filled


def test_an_id_of_any_size_is_only_not_found(boss, fill):
    paths = [
        fill(route, **{name: number})
        for route in routes()
        if not route.startswith("admin/r/")  # Django's own, for staff.
        for name in re.findall(r"<(?:int:|path:(?=object_id))(\w+)>", route)
        for number in IDS
    ]
    paths += [f"/daily/{day}/par/" for day in ("0000-00-00", "0001-01-01", "9999-12-31")]

    statuses = {send(path).status_code for path in paths for send in (boss.get, boss.post)}

    assert max(statuses) < 500


@pytest.mark.parametrize(
    ("method", "route", "fields"),
    [
        ("get", "history/", "page opponent"),
        ("get", "t/<table_id>/after/", "match"),
        ("get", "admin/stats/", "start end"),
        ("get", "admin/games/round/", "p player q"),
        ("post", "rooms/", "minutes rounds handicap"),
        ("post", "play/bot/", "rounds handicap"),
        ("post", "play/daily/", "ghost day"),
    ],
)
def test_a_field_of_any_size_is_refused_or_ignored(boss, fill, method, route, fields):
    send, path = getattr(boss, method), fill(route)
    assert resolve(path)

    statuses = {send(path, {name: n}).status_code for name in fields.split() for n in NUMBERS}

    assert max(statuses) < 500
