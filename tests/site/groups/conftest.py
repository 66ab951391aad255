from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.test import Client
from django.utils import timezone

from games import events
from games.models import Series
from games.results import records
from games.rules.score import Options
from games.series.opening import open_table
from games.table.results import Ending, MatchEnded, MatchResult, MatchStarted
from groups.models import Group
from lobby.models import User
from tests.site.conftest import Person
from tests.site.rooms.conftest import Evening, clock  # noqa: F401

JSON = {"Accept": "application/json"}
ZONE = "Pacific/Auckland"


@pytest.fixture
def set_time(clock, settings):
    """set_time("2027-03-01 09:00"), in a zone that is half a day from UTC."""
    settings.SPEED_TIME_ZONE = ZONE

    def set_to(text):
        wanted = datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(ZONE))
        clock.ahead += wanted - timezone.now()

    set_to("2027-03-02 09:00")  # A Tuesday.
    return set_to


@pytest.fixture
def start_group(clock, set_time):
    def started(names="", leader="Hill", name="Class 4B"):
        return Club(clock, leader if isinstance(leader, Client) else Person(leader), name, names)

    return started


@pytest.fixture
def club(start_group):
    return start_group("Ann Bob Cy")


class Club:
    """A group and its people's browsers. A child's is signed in when it is first asked for."""

    def __init__(self, clock, leader, name, names):
        self.clock, self.leader, self._phones = clock, leader, {}
        self.path = leader.post("/groups/", {"name": name}).url
        self.code = self.path.split("/")[2]
        if names:
            assert self.add("\n".join(names.split())).status_code == 302

    @property
    def group(self):
        return Group.objects.get(code=self.code)

    def add(self, pasted):
        return self.leader.post(self.path + "members/", {"names": pasted})

    def user(self, name):
        return next(m.user for m in self.group.members.exclude(user=None) if m.name == name)

    def __getitem__(self, name):
        if name not in self._phones:
            code = self.do_to(name, "link", headers=JSON).json()["code"]
            self._phones[name] = phone = with_code(code)
            phone.user = self.user(name)
        return self._phones[name]

    def join(self, phone, nickname=""):
        assert phone.post(self.group.link, {"nickname": nickname}).url == self.path
        phone.user = User.objects.get(pk=phone.session["_auth_user_id"])
        self._phones[str(phone.user)] = phone
        return phone

    def page_of(self, name):
        return f"{self.path}members/{self.user(name).pk}/"

    def do(self, action, by=None, **fields):
        return (by or self.leader).post(f"{self.path}{action}/", fields)

    def do_to(self, who, action, by=None, headers=None, **fields):
        return (by or self.leader).post(f"{self.page_of(who)}{action}/", fields, headers=headers)

    def standings(self, period="", by=None):
        answer = (by or self.leader).get(self.path + "standings.json", {"period": period})
        return answer.json()["standings"]

    def points(self, period=""):
        return {each["name"]: each["points"] for each in self.standings(period) if each["played"]}

    def titles(self):
        shown = self.leader.get(self.path + "champions/").context["titles"]
        return [
            (
                str(each.season or each.kind),
                str(each.first_day),
                [m.name for m in each.champions.all()],
            )
            for each in shown
        ]

    def cards(self, by=None):
        shown = (by or self.leader).get(self.path + "cards/").context["cards"]
        return {person.name: card.code for person, card, _ in shown}

    def beat(self, winner, loser, times=1, **options):
        return [play(self.user(winner), self.user(loser), 0, **options) for _ in range(times)][-1]

    def draw(self, one, other):
        return play(self.user(one), self.user(other), None)

    def night(self, names=""):
        """The leader opens one, and these answer the call."""
        evening = Evening(self.clock, self.leader, self.do("night").url)
        for name in names.split():
            evening.phones[name] = self[name]
            assert self.do("night/join", by=self[name]).url == evening.path
        return evening

    def wait(self, **how_long):
        self.clock.ahead += timedelta(**how_long)


def with_code(code):
    phone = Client()
    phone.post("/accounts/link/use/", {"code": code})
    return phone


def who_is(phone):
    user = phone.get("/").wsgi_request.user
    return str(user) if user.is_authenticated else None


def deal(first, second, **options):
    table = open_table(first.pk, second.pk, Options(**options))
    records.save(table.pk, [MatchStarted(1, _now_ms(), 1)])
    return table


def finish(table, winner, how=Ending.PLAYED, tell=True):
    records.save(table.pk, [MatchEnded(2, _now_ms(), 1, MatchResult(winner, how))])
    Series.objects.filter(pk=table.pk).update(closed_at=timezone.now())
    if tell:
        events.deliver()
    return table.matches.get()


def play(first, second, winner, **options):
    return finish(deal(first, second, **options), winner)


def ban(user):
    user.is_active = False
    user.save(update_fields=["is_active"])


def _now_ms():
    return round(timezone.now().timestamp() * 1000)
