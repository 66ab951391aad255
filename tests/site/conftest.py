import pytest
from django.test import Client

from games import records
from games.series import open_table
from lobby.models import User
from tests.support.positions import HandDriven

PASSWORD = "correct horse"


@pytest.fixture(autouse=True)
def _database(db):
    pass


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


def played(host, opponent, *winners, **options):
    """A series in SQL whose rounds went to `winners`, and the table that played them."""
    series = open_table(
        host.user.pk, opponent.user.pk if isinstance(opponent, Person) else opponent
    )
    game = HandDriven.playing(**options).win_rounds(*winners)
    records.save(series.pk, game.table.unsaved)
    return series, game


def answer(person, action, other):
    return person.post(f"/friends/{other.user.pk}/{action}/")


def befriend(one, other):
    one.post("/friends/request/", {"name": other.user.username})
    answer(other, "accept", one)
