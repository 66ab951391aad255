import itertools
import math
import re
import sqlite3

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.utils import translation

from games.results import records
from games.rules.score import Options
from games.series.opening import open_table
from games.table.terms import Level
from lobby.models import User
from realtime.db import outages
from realtime.db.write_check import writes
from rooms.tournaments import faults
from stats.summaries import fingerprints
from tests.support.positions import HandDriven

PASSWORD = "correct horse"
_opening_times = itertools.count(1_700_000_000_000, 3_600_000)


@pytest.fixture(scope="session", autouse=True)
def _no_autovacuum(django_db_setup, django_db_blocker):
    """No test commits, so autovacuum would find pages but no rows.

    PostgreSQL then expects one row from any table, however it grows, and joins by reading each
    table once for every row of the last.
    """
    if connection.vendor == "postgresql":
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                cursor.execute(f'ALTER TABLE "{table}" SET (autovacuum_enabled = off)')


@pytest.fixture(autouse=True)
def _database(db, noted_statements):
    pass


@pytest.fixture(autouse=True)
def _no_fault_so_far(monkeypatch):
    """A process remembers them."""
    monkeypatch.setattr(outages, "_outage_at", -math.inf)
    monkeypatch.setattr(outages, "_found_full_at", -math.inf)
    monkeypatch.setattr(faults, "_last_at", faults._LONG_AGO)
    monkeypatch.setattr(writes, "_worked", True)


@pytest.fixture(autouse=True)
def _no_days_so_far():
    """Another test's history can have the same totals, since ids are used again."""
    fingerprints._marks_of_past.cache_clear()


@pytest.fixture(autouse=True)
def _tokens_spell_nothing(monkeypatch):
    """Or now and then a form's token has "mia" in it, on a page that must not name her."""
    monkeypatch.setattr("django.middleware.csrf.CSRF_ALLOWED_CHARS", "aqxz")


def sqlite_error(code, text=""):
    """As Django raises it."""
    error = OperationalError(text)
    error.__cause__ = sqlite3.OperationalError(text)
    error.__cause__.sqlite_errorcode = code
    return error


@pytest.fixture(autouse=True)
def _english_afterwards():
    """A request leaves its language active in the test's thread."""
    with translation.override("en"):
        yield


class Person(Client):
    """A signed-in browser."""

    def __init__(self, name, **fields):
        super().__init__()
        self.user = User.objects.create_user(name, password=PASSWORD, **fields)
        self.force_login(self.user)


@pytest.fixture
def mia():
    return Person("mia")


@pytest.fixture
def leo():
    return Person("leo")


@pytest.fixture
def outsider():
    return Person("outsider")


def played(host, opponent, *winners, then=None, **options):
    """A series in SQL whose rounds went to `winners`, and the table that played them.

    `opponent` is a person or a bot's level. `then` is one more command, such as a resignation.
    """
    opponent = opponent.user.pk if isinstance(opponent, Client) else Level(opponent)
    series = open_table(host.user.pk, opponent, Options(**options))
    game = HandDriven.playing(opened_at=next(_opening_times), **options).win_rounds(*winners)
    if then:
        game.do(then)
    records.save(series.pk, game.table.unsaved)
    return series, game


def without_name_tags(response):
    """A page's HTML, with its sentences in one piece."""
    return re.sub(r"</?bdi[^>]*>", "", response.text)


def on_front_page(person, kind):
    """What the rows of this kind in their panel of people are about."""
    context = person.get("/").context
    return [row.about for row in context["rows"] if row.kind == kind]


def download(person, path):
    return person.get(path).getvalue().decode("utf-8-sig")


def answer(person, action, other):
    return person.post(f"/friends/{other.user.pk}/{action}/")


def challenge(host, friend, **options):
    return host.post(f"/play/challenge/{friend.user.pk}/", options)


def befriend(one, other):
    one.post("/friends/request/", {"name": other.user.username})
    answer(other, "accept", one)
