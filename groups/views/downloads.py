"""A period's attendance, standings and matches, as spreadsheets for leaders."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from http import HTTPStatus

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from games.history.exports import SPREADSHEETS
from games.models.matches import term
from games.names import FORMER_PLAYER
from groups import roster
from groups.models import Group
from groups.standings import attendance, periods, ranking
from groups.standings.periods import Period
from groups.views.base import Visit, bring_up_to_date, for_leaders, refused

ROWS_AT_ONCE = 1_000

Sheet = tuple[Sequence[str | date], Iterable[Sequence[object]]]


def _attendance(group: Group, period: Period) -> Sheet:
    days, came = attendance.register(group, period)
    rows = [
        [person.name, person.member.role, len(own), *(int(day in own) for day in days)]
        for person, own in came
    ]
    return ["name", "role", "days", *days], rows


def _standings(group: Group, period: Period) -> Sheet:
    rows = [
        [place, person.name, s.played, s.won, s.drawn, s.lost, s.points]
        for place, person, s in ranking.lines(group, period, roster.of(group))
    ]
    return ["place", "name", "played", "won", "drawn", "lost", "points"], rows


def _results(group: Group, period: Period) -> Sheet:
    names = defaultdict(
        lambda: FORMER_PLAYER, {p.member.pk: p.name for p in roster.everyone(group)}
    )
    results = group.results.filter(day__range=(period.first_day, period.last_day))
    of_match = (f"match__{name}" for name in ("ended_at", "score_0", "score_1", "ending"))
    stored = results.order_by("match__ended_at").values_list(
        "day", "first", "second", "winner", term("handicap", "match__"), *of_match
    )

    def rows() -> Iterator[Sequence[object]]:
        for day, first, second, winner, handicap, ended_at, *rest in stored.iterator(ROWS_AT_ONCE):
            pair = names[first], names[second]
            helped = pair[handicap > 0] if handicap else None
            yield [day, ended_at, *pair, None if winner is None else pair[winner], *rest, helped]

    headings = "day ended_at first second winner first_rounds second_rounds ending head_start"
    return headings.split(), rows()


SHEETS = {"attendance": _attendance, "standings": _standings, "results": _results}


@require_safe
@for_leaders
def download(request: HttpRequest, visit: Visit, sheet: str, kind: str) -> HttpResponseBase:
    group = visit.group
    if not (period := periods.find(request.GET.get("period", ""), group.seasons.all())):
        return refused(request, visit, str(periods.UNKNOWN), HTTPStatus.BAD_REQUEST)
    bring_up_to_date(group)
    since = "all" if period == periods.ALL_TIME else f"{period.kind}-{period.first_day}"
    name = f"speed-{slugify(group.name, allow_unicode=True)}-{sheet}-{since}.{kind}"
    return SPREADSHEETS[kind](request, name, *SHEETS[sheet](group, period))
