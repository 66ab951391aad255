"""Crowning champions. Call each of these with the group locked."""

from collections.abc import Iterable
from datetime import date, timedelta

from django.utils import timezone

from games.days import day_of, today
from groups.models import Group, Season
from groups.standings import periods, ranking
from groups.standings.periods import Period


def crown_due(group: Group) -> None:
    since, until = group.crowned_until, today()
    if since < until:
        group.change(crowned_until=until)
        days = (since + timedelta(days=n) for n in range((until - since).days))
        crown_again(group, days)


def crown_again(group: Group, days: Iterable[date]) -> None:
    """For the periods with these days. One that ended before the group began has no champion."""
    began = day_of(group.created_at)
    if past := [day for day in days if day < group.crowned_until]:
        for period in periods.around(past, group.seasons.all()):
            if period.season or period.last_day >= began:
                _crown(group, period)


def season_changed(group: Group, season: Season) -> None:
    """For a new season, or one with new dates."""
    group.titles.filter(season=season).delete()
    _crown(group, periods.of_season(season))


def _crown(group: Group, period: Period) -> None:
    if period.last_day >= group.crowned_until:
        return
    titles = group.titles.filter(**period._asdict())
    crowned_at = next((each.crowned_at for each in titles), timezone.now())
    titles.delete()
    scores = ranking.scores(group, period)
    members = group.members.at(crowned_at).filter(user__is_active=True)
    scored = {each: scores[each.pk] for each in members if each.pk in scores}
    best = max(scored.values(), key=lambda score: score.merit, default=None)
    if best and best.points:
        title = group.titles.create(**period._asdict(), crowned_at=crowned_at, points=best.points)
        title.champions.set(each for each, score in scored.items() if score.merit == best.merit)
