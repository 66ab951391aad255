"""Keeps a group's results, and each member's sum for each day, in step with the matches."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict
from datetime import date

from django.db import transaction
from django.db.models import Q, QuerySet

from games.days import day_of
from games.models import Match
from games.rules.pairs import BOTH, other
from games.table.results import Ending
from groups.models import Day, Group, Member, Result
from groups.standings import ranking, rule, titles
from lobby.names.spelling import plain


def is_between_people(match: Match) -> bool:
    """Makes no query."""
    is_finished = match.ending != Ending.ABANDONED and not match.is_walkover
    return is_finished and bool(match.series.player_0_id and match.series.player_1_id)


def match_ended(match: Match) -> None:
    assert match.ended_at
    players = match.series.player_0_id, match.series.player_1_id
    seated: dict[int, dict[int | None, Member]] = defaultdict(dict)
    for member in Member.objects.current().filter(user__in=players).order_by("group"):
        seated[member.group_id][member.user_id] = member
    for group_id, members in seated.items():
        if len(members) == len(players) and not match.voided_at:
            group = Group.objects.lock(group_id)
            result = _result(match, *(members[pk] for pk in players))
            _add(group, [result])
            titles.crown_again(group, [result.day])  # It may have ended just before midnight.


def add_earlier(group: Group, member: Member) -> None:
    """Count a newcomer's matches with the others. Champions stay as they were crowned."""
    members = {each.user_id: each for each in group.members.current().select_related("user")}
    own, theirs = member.user_id, [pk for pk in members if pk != member.user_id]
    as_first = Q(series__player_0=own, series__player_1__in=theirs)
    as_second = Q(series__player_1=own, series__player_0__in=theirs)
    matches = Match.objects.counted().without_walkovers().filter(as_first | as_second)
    found = []
    for match in matches.select_related("series"):
        series = match.series
        pair = members[series.player_0_id], members[series.player_1_id]
        # Counting a match under another name would show who was behind it.
        if series.is_named or [*map(plain, series.names)] == [plain(each.name) for each in pair]:
            found.append(_result(match, *pair))
    _add(group, found)


def move(group: Group, old: Member, new: Member) -> None:
    """The two have turned out to be one person."""
    own = group.results.filter(Q(first__in=(old, new)) | Q(second__in=(old, new)))
    before = list(own)
    own.filter(first__in=(old, new), second__in=(old, new)).delete()
    own.filter(first=old).update(first=new)
    own.filter(second=old).update(second=new)
    _count(group, _days_of(before) | {(new.pk, each.day) for each in old.days.all()})
    new.titles.add(*old.titles.all())


def groups_with_voids() -> set[int]:
    return set(_voided().values_list("group", flat=True))


@transaction.atomic
def catch_up(group_id: int) -> Group:
    """Lock the group, take out what has been voided, and crown whoever is due."""
    group = Group.objects.lock(group_id)
    if voided := [each for each in _voided() if each.group_id == group_id]:
        Result.objects.filter(pk__in=[each.pk for each in voided]).delete()
        _count(group, _days_of(voided))
        titles.crown_again(group, {each.day for each in voided})
    titles.crown_due(group)
    return group


def _voided() -> QuerySet[Result]:
    """Of all groups, since a database asked for one group's might read every result it has."""
    return Result.objects.filter(match__in=Match.objects.voided().values("pk"))


def _result(match: Match, first: Member, second: Member) -> Result:
    assert match.ended_at
    return Result(
        match=match,
        group_id=first.group_id,
        day=day_of(match.ended_at),
        first=first,
        second=second,
        winner=match.winner,
    )


def _add(group: Group, results: Collection[Result]) -> None:
    Result.objects.bulk_create(results, ignore_conflicts=True)
    _count(group, _days_of(results))


def _days_of(results: Collection[Result]) -> set[tuple[int, date]]:
    return {(pk, each.day) for each in results for pk in (each.first_id, each.second_id)}


def _count(group: Group, wanted: set[tuple[int, date]]) -> None:
    """Sum these members' days again, from their results."""
    if not wanted:
        return
    member_ids, days = map(set, zip(*wanted, strict=True))
    span = Q(day__range=(min(days), max(days)))
    rows = Result.objects.filter(span & Q(first__in=member_ids) | span & Q(second__in=member_ids))
    meetings = defaultdict(list)
    for day, winner, *pair in rows.values_list("day", "winner", "first", "second"):
        for seat in BOTH:
            meeting = rule.Meeting(pair[other(seat)], winner == seat, winner == other(seat))
            meetings[pair[seat], day].append(meeting)
    Day.objects.bulk_create(
        (
            Day(group=group, member_id=pk, day=day, **asdict(rule.score_day(meetings[pk, day])))
            for pk, day in wanted
        ),
        update_conflicts=True,
        unique_fields=["member", "day"],
        update_fields=ranking.FIGURES,
    )
