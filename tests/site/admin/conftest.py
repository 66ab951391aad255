from datetime import UTC, date, datetime, timedelta

import pytest
from django.contrib.auth.models import Permission

from games.models import Match, Round, Series
from games.rules.score import leader, tally
from stats.days import Span
from tests.site.admin.figures import Figures
from tests.site.conftest import Person

MARCH = Span(date(2024, 3, 1), date(2024, 3, 31))


def at(day, hour=12, minute=0):
    """A moment in March 2024. Day 0 is the last of February."""
    return datetime(2024, 3, 1, hour, minute, tzinfo=UTC) + timedelta(days=day - 1)


def march(simulated=False):
    return Figures(MARCH, simulated)


def table(host, opponent, **fields):
    """A closed series. `opponent` is a person or a bot's level."""
    seat = {"bot_level": opponent} if isinstance(opponent, str) else {"player_1": opponent.user}
    return Series.objects.create(
        player_0=host.user, **{"created_at": at(1), "closed_at": at(31)} | seat | fields
    )


def match(series, *rounds, day=5, **fields):
    """The series' next match. Each round is its winner, or a dict of its columns."""
    rounds = [{"winner": 0} | r if isinstance(r, dict) else {"winner": r} for r in rounds]
    score = tally(columns["winner"] for columns in rounds)
    usual = {"started_at": at(day), "ended_at": at(day, 13), "ending": "played"}
    made = Match.objects.create(
        series=series,
        number=series.matches.count() + 1,
        score_0=score[0],
        score_1=score[1],
        **usual | {"winner": leader(score)} | fields,
    )
    for number, columns in enumerate(rounds, 1):
        usual = {"won_by": "cards", "duration_ms": 30_000, "flips": 0, "left_0": 0, "left_1": 0}
        Round.objects.create(
            match=made, number=number, ended_at=made.started_at, **usual | {"log": {}} | columns
        )
    return made


def staff(*codenames):
    person = Person("helper", is_staff=True)
    person.user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    return person


def listing(model):
    return f"/admin/{model._meta.app_label}/{model._meta.model_name}/"


def act(person, action, *rows, **extra):
    posted = {"action": action, "_selected_action": [row.pk for row in rows], **extra}
    return person.post(listing(type(rows[0])), posted, follow=True)


@pytest.fixture(autouse=True)
def _in_utc(settings):
    settings.SPEED_TIME_ZONE = "UTC"


@pytest.fixture
def boss():
    return Person("boss", is_staff=True, is_superuser=True)
