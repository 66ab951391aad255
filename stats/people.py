"""Who played, who was new, how they came and how far they got."""

from datetime import date
from typing import NamedTuple

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Value, When

from groups.models import Member
from lobby.models import User
from stats.days import Scope
from stats.models import Player, PlayerDay, Way

_was_in_a_group = Member.objects.filter(user=OuterRef("user"), joined_at__lte=OuterRef("first_at"))
_is_in_any = Q(user__in=Member.objects.values("user"))  # Quicker, and it rules out most.
CAME_BY = Case(
    When(_is_in_any & Exists(_was_in_a_group), then=Value(Way.GROUP)), default=F("first_way")
)


class Step(NamedTuple):
    title: str
    meaning: str
    reached: Q


STEPS = {
    "sat": Step("Sat down", "At a table, or to wait for an opponent.", Q()),
    "round": Step("Finished a round", "Or cleared a daily deal.", Q(rounds__gte=1)),
    "match": Step("Finished a match", "Won, lost or drawn, by any means.", Q(finished__gte=1)),
    "second": Step("Played a second", "Was dealt two matches or more.", Q(matches__gte=2)),
    "back": Step("Came back another day", "Played anything on two days.", Q(days__gte=2)),
    "account": Step(
        "Signed up",
        "Has an account now.",
        Q(Exists(User.objects.filter(pk=OuterRef("user"), is_guest=False))),
    ),
}


def days_played(scope: Scope) -> QuerySet[PlayerDay]:
    return PlayerDay.objects.filter(scope.allows(), day__date__range=scope.span)


def newcomers(scope: Scope) -> QuerySet[Player]:
    """The new players, and those who sat down and have never been dealt."""
    return Player.objects.filter(scope.allows(), first_day__range=scope.span)


def new_players(scope: Scope) -> QuerySet[Player]:
    return newcomers(scope).filter(days__gt=0)


def players_by_day(scope: Scope) -> dict[date, int]:
    return dict(days_played(scope).values_list("day").annotate(Count("pk")))


def new_by_day(scope: Scope) -> dict[date, int]:
    return dict(new_players(scope).values_list("first_day").annotate(Count("pk")))


def signed_up(scope: Scope) -> QuerySet[User]:
    in_scope = scope.allows("is_simulated"), scope.span.holds("signed_up_at")
    return User.objects.filter(*in_scope, is_staff=False, is_superuser=False)
