"""The group's own page, and its standings and past."""

from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.core.paginator import Paginator
from django.db import Error
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from games.days import today
from groups import roster
from groups.models import Group, Kind, Member, Title
from groups.nights import evenings
from groups.people import door
from groups.roster import Person
from groups.standings import attendance, periods, ranking
from groups.views.base import (
    WRITE_WITHIN_S,
    Visit,
    bring_up_to_date,
    for_members,
    with_visit,
)
from lobby.friends import presence
from lobby.friends.presence import Status
from lobby.invites import last_terms
from lobby.models import Block
from practice.daily import results as daily
from realtime.db import query_timeout
from rooms.tournaments import winners

SHOWN_WEEKS, SHOWN_TITLES, SHOWN_EVENINGS, A_PAGE = 3, 6, 5, 50
NOTE_EVERY = timedelta(seconds=10)


@require_safe
@for_members
def page(request: HttpRequest, visit: Visit) -> HttpResponse:
    group, me = visit
    bring_up_to_date(group)
    if me:
        _note_looking(me, has_come="X-Live" not in request.headers)
    seasons, people = list(group.seasons.all()), roster.of(group)
    period = periods.find(request.GET.get("period", ""), seasons)
    if period is None:  # Such as a season that has been deleted.
        return redirect(group)
    names = {each.user.pk: each.name for each in people}
    evenings_past = list(evenings.past(group)[:SHOWN_EVENINGS])
    context = visit.context | {
        "here": f"{group.get_absolute_url()}?period={period.key}",
        "is_alone": len(people) == 1,
        "has_children": any(each.member.in_care for each in people),
        "has_leader": any(each.member.is_leader for each in people),
        "is_door_open": door.time_left(group),
        "night": evenings.current(group),
        "present": _present(people, me),
        "chosen": last_terms.recall(request),
        "period": period,
        "tabs": dict.fromkeys([*periods.on_offer([]), periods.current(seasons), period]),
        "lines": ranking.lines(group, period, people),
        "titles": _latest_titles(group),
        "runs": [(names[run.player_id], run) for run in daily.board_of(names, today())],
        "evenings": winners.of(evenings_past),
    }
    return render(request, "groups/group.html", context)


@require_safe
@with_visit
def find(request: HttpRequest, visit: Visit) -> HttpResponse:
    """A link with no last slash, or with some of a message stuck to it."""
    return redirect(visit.group)


@require_safe
@for_members
def standings_as_json(request: HttpRequest, visit: Visit) -> HttpResponse:
    group = visit.group
    if not (period := periods.find(request.GET.get("period", ""), group.seasons.all())):
        return JsonResponse({"message": str(periods.UNKNOWN)}, status=HTTPStatus.BAD_REQUEST)
    bring_up_to_date(group)
    standings = [
        {
            "id": person.user.pk,
            "name": person.name,
            "place": place,
            "played": score.played,
            "won": score.won,
            "points": score.points,
        }
        for place, person, score in ranking.lines(group, period, roster.of(group))
    ]
    return JsonResponse({"standings": standings})


@require_safe
@for_members
def champions(request: HttpRequest, visit: Visit) -> HttpResponse:
    bring_up_to_date(visit.group)
    titles = Paginator(_titles(visit.group), A_PAGE).get_page(request.GET.get("page"))
    context = {"titles": titles, "seasons": [*map(periods.of_season, visit.group.seasons.all())]}
    return render(request, "groups/champions.html", visit.context | context)


@require_safe
@for_members
def past_evenings(request: HttpRequest, visit: Visit) -> HttpResponse:
    shown = Paginator(evenings.past(visit.group), A_PAGE).get_page(request.GET.get("page"))
    context = {"shown": shown, "evenings": winners.of(list(shown))}
    return render(request, "groups/evenings.html", visit.context | context)


def _note_looking(me: Member, *, has_come: bool) -> None:
    """A page that was left open overnight is not attendance."""
    now = timezone.now()
    with suppress(Error), query_timeout.at_most(WRITE_WITHIN_S):
        if has_come:
            attendance.note(me)
        if has_come or not me.looked_at or abs(now - me.looked_at) > NOTE_EVERY:
            Member.objects.filter(pk=me.pk).update(looked_at=now)


def _present(people: list[Person], me: Member | None) -> list[tuple[Person, bool]]:
    """Each with whether they are at a table. Across a block, neither sees the other."""
    others = {each.user.pk: each for each in people if each.member != me}
    own_id = me.user_id if me else 0
    blocks = Block.objects.filter(Q(blocker=own_id) | Q(blocked=own_id))
    names = {each.user.pk: each.name for each in people}
    for blocker, blocked, alias in blocks.values_list("blocker", "blocked", "alias"):
        if alias in ("", names.get(blocked)):  # Any other would show who was behind it.
            others.pop(blocked if blocker == own_id else blocker, None)
    return [
        (others[pk], status is Status.PLAYING)
        for pk, status in presence.statuses(others).items()
        if status is not Status.OFFLINE
    ]


def _titles(group: Group) -> QuerySet[Title]:
    holders: Any = Prefetch("champions", Member.objects.select_related("user").order_by("pk"))
    return group.titles.select_related("season").prefetch_related(holders)


def _latest_titles(group: Group) -> list[Title]:
    """Weeks are counted apart, or they would soon push the months and seasons off the page."""
    ids = group.titles.values("pk")
    weeks, longer = ids.filter(kind=Kind.WEEK), ids.exclude(kind=Kind.WEEK)
    return list(
        _titles(group).filter(Q(pk__in=weeks[:SHOWN_WEEKS]) | Q(pk__in=longer[:SHOWN_TITLES]))
    )
