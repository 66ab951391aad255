from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from django.test import Client
from django.utils import timezone

from games import events
from games.models import Series
from games.results import rebuilding, records
from games.series import closing
from games.table.machine import step
from games.table.results import Ending, MatchEnded, MatchResult, MatchStarted, TableClosed
from rooms.models import Pairing, Room
from rooms.people import members
from rooms.tournaments import director, jobs, snapshots
from rooms.tournaments.state import State
from tests.support.positions import HandDriven


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Django's time, which only a test moves on, by adding to `clock.ahead`."""
    start = datetime.now(UTC)

    class Clock(datetime):
        ahead = timedelta(0)

        @classmethod
        def now(cls, tz=None):
            cls.ahead += timedelta(microseconds=10)  # Things still happen one after another.
            return (start + cls.ahead).astimezone(tz)

    monkeypatch.setattr(timezone, "datetime", Clock)
    return Clock


@pytest.fixture
def open_room(clock):
    """open_room("Ann Bob", format=...) gives an `Evening` that they have joined."""

    def opened(names="", host=None, **terms):
        evening = Evening(clock, phone := host or Client(), phone.post("/rooms/", terms).url)
        for name in names.split():
            evening.join(name)
        return evening

    return opened


class Evening:
    """A room, its people's phones, and a stand-in for the tables and the director's timer."""

    def __init__(self, clock, host, path):
        self.clock, self.host, self.path = clock, host, path
        self.code = self.path.split("/")[2]
        self.phones = {}
        self.asleep = set()

    @property
    def room(self):
        return Room.objects.get(code=self.code)

    def member(self, name):
        return self.room.members.get(nickname=name)

    def join(self, name, phone=None):
        self.phones[name] = phone = phone or self.phones.get(name) or Client()
        assert phone.post(self.path + "join/", {"nickname": name}).url == self.path
        return phone

    def do(self, action, name=None, **fields):
        response = (self.phones[name] if name else self.host).post(f"{self.path}{action}/", fields)
        self.obey_orders()
        return response

    def obey_orders(self):
        """A table that was ordered to close, closes."""
        for table_id, order in closing.close_orders(Series.objects.all()).items():
            table = rebuilding.rebuild(table_id, _now_ms())
            records.save(table_id, step(table, order, table.clock, Random(0)).table.unsaved)
            events.deliver()

    def do_to(self, name, action, **fields):
        return self.do(f"players/{self.member(name).pk}/{action}", **fields)

    def start(self):
        assert self.do("start").url == self.path
        return self

    def state(self, name=None):
        return (self.phones[name] if name else Client()).get(self.path + "state.json").json()

    def page(self, name=None):
        return (self.phones[name] if name else self.host).get(self.path).text

    @property
    def phase(self):
        return self.state()["phase"]

    @property
    def points(self):
        return {line["name"]: line["points"] for line in self.state()["standings"]}

    @property
    def tables(self):
        return [Series.objects.get(pk=each.series_id) for each in State(self.room).in_play]

    @property
    def pairs(self):
        return {" ".join(sorted(table.names)) for table in self.tables}

    def table_of(self, name):
        return next((table for table in self.tables if name in table.names), None)

    def opponent_of(self, name):
        return next(other for other in self.table_of(name).names if other != name)

    def wait(self, seconds, step=2):
        """Phones that are awake keep asking. After their first request, that skips the page."""
        present = None
        while seconds > 0:
            self.clock.ahead += timedelta(seconds=min(step, seconds))
            seconds -= step
            if present is None:
                present = self._ask_for_state()
            elif present:
                state = snapshots.of(self.room)
                for user_id in present:
                    members.note_presence(state, user_id)
            self.obey_orders()
            for room_id in jobs.due_room_ids():
                director.direct(room_id)

    def _ask_for_state(self):
        """On each phone that is awake. Gives the ids of the users who were answered."""
        phones = (*self.phones.items(), ("host", self.host))
        awake = (phone for name, phone in phones if name not in self.asleep)
        answers = (phone.get(self.path + "state.json") for phone in awake)
        return [each.wsgi_request.user.pk for each in answers if each.status_code == 200]

    def sit(self, name):
        """What the director's timer notes of someone who is at a table that has not been dealt."""
        table = self.table_of(name)
        side = ("first", "second")[table.names.index(name)]
        Pairing.objects.filter(series=table).update(**{f"{side}_is_there": True})

    def deal(self, table):
        records.save(table.pk, [MatchStarted(1, _now_ms(), 1)])

    def win(self, name, tell=True):
        """They play their match out."""
        table = self.table_of(name)
        game = HandDriven.playing(opened_at=_now_ms(), rules=table.options.rules)
        while not game.table.result:
            game.win_rounds(table.names.index(name))
        records.save(table.pk, game.table.unsaved)
        if tell:
            events.deliver()
        return table.matches.get()

    def end(self, table, winner, how):
        seat = table.names.index(winner) if winner else None
        records.save(table.pk, [MatchEnded(2, _now_ms(), 1, MatchResult(seat, how))])
        events.deliver()

    def forfeit(self, name):
        """What their table does when they have not come."""
        self.end(self.table_of(name), self.opponent_of(name), Ending.FORFEITED)

    def close(self, table, by):
        records.save(table.pk, [TableClosed(3, _now_ms(), by)])

    def play_out(self):
        """Whoever is first in the alphabet wins. Gives the pairs in the order that they played."""
        played = []
        while tables := self.tables:
            played.append(" ".join(sorted(tables[0].names)))
            self.win(min(tables[0].names))
        return played


def _now_ms():
    return round(timezone.now().timestamp() * 1000)
