"""The rows behind each figure, and links to the admin's lists of just those."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from django.contrib import admin
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlencode

from games.models import Match, Round, Series
from games.names import FORMER_PLAYER
from groups.models import Result
from lobby.friends import presence
from lobby.models import Invite, User
from practice.models import Run
from rooms.models import Pairing, Room, Tournament
from stats import people, records
from stats.days import EARLIEST, ONE_WEEK, Scope, Span, everything
from stats.health import rows as health_rows
from stats.summaries.tallies import PLAYED, TALLIES, Figure, Tally, within


class Listed(NamedTuple):
    model: type[Model]
    title: str
    rows: Callable[..., QuerySet[Any]]
    """Takes a `Scope`, and then the link's keys. Bad keys raise `BAD_KEYS`."""
    players: int = 0
    """How many of the first keys are users' ids."""

    def describe(self, keys: list[str]) -> str:
        ids, rest = keys[: self.players], keys[self.players :]
        names = " and ".join(str(User.objects.filter(pk=pk).first() or FORMER_PLAYER) for pk in ids)
        # Of keys with several words, such as "bot lost again", the words that they all have.
        in_columns = zip(*map(str.split, rest), strict=False)
        words = [first for first, *others in in_columns if {*others} <= {first}]
        details = ", ".join(words if " " in "".join(rest) else rest)
        return f"{self.title} {names}".strip() + (f" ({details})" if details else "")


BAD_KEYS = (KeyError, OverflowError, TypeError, ValueError)


def _of_tally(tally: Tally) -> Listed:
    def rows(scope: Scope, *keys: str) -> QuerySet[Any]:
        found: QuerySet[Any] = within(tally.rows, scope).alias(key=tally.key)
        return found.filter(key__in=keys) if keys else found

    return Listed(tally.rows.model, tally.title, rows)


def _sittings(scope: Scope, *lengths: str) -> QuerySet[Series]:
    last_matches = _of_tally(TALLIES[Figure.SITTINGS]).rows(scope, *lengths)
    return Series.objects.filter(pk__in=last_matches.values("series"))


def _active(scope: Scope) -> QuerySet[User]:
    return User.objects.filter(pk__in=people.days_played(scope).values("player_id"))


def _new(scope: Scope) -> QuerySet[User]:
    return User.objects.filter(pk__in=people.new_players(scope).values("pk"))


def _returning(scope: Scope) -> QuerySet[User]:
    return _active(scope).filter(totals__first_day__lt=scope.span.first)


def _cohort(scope: Scope, weeks_later: str) -> QuerySet[User]:
    later = Span(*(day + ONE_WEEK * int(weeks_later) for day in scope.span))
    return _new(scope) & _active(scope.on(later))


def _funnel(scope: Scope, step: str, *ways: str) -> QuerySet[User]:
    found = people.newcomers(scope).filter(people.STEPS[step].reached).alias(way=people.CAME_BY)
    return User.objects.filter(pk__in=(found.filter(way__in=ways) if ways else found).values("pk"))


def _in_groups(scope: Scope) -> QuerySet[Match]:
    # By the results, of which most sites have far fewer than matches.
    since = Result.objects.filter(day__gte=scope.span.first)
    return within(PLAYED, scope).filter(pk__in=since.values("match"))


def _invites(scope: Scope) -> QuerySet[Invite]:
    return Invite.objects.filter(scope.allows("host__is_simulated"), scope.span.holds("created_at"))


def _accepted(scope: Scope) -> QuerySet[Invite]:
    # With nobody in `accepted_by`, either that player has left or the host took a bot instead.
    by_bot = Series.objects.filter(pk=OuterRef("series_id")).exclude(bot_level="")
    by_person = Q(accepted_by__isnull=False) | ~Exists(by_bot)
    return _invites(scope).filter(by_person, accepted_at__isnull=False)


def _tournaments(scope: Scope, *formats: str) -> QuerySet[Tournament]:
    in_scope = scope.allows("room__host__is_simulated"), scope.span.holds("started_at")
    found = Tournament.objects.filter(*in_scope)
    return found.filter(format__in=formats) if formats else found


def _tournament_matches(scope: Scope, *formats: str) -> QuerySet[Match]:
    pairings = Pairing.objects.filter(tournament__in=_tournaments(scope, *formats))
    return PLAYED.counted().filter(pk__in=pairings.values("match"))


def _rooms(scope: Scope) -> QuerySet[Room]:
    return Room.objects.filter(pk__in=_tournaments(scope).values("room"))


def _online(scope: Scope, **conditions: bool) -> QuerySet[User]:
    return User.objects.filter(pk__in=presence.current().filter(**conditions).values("user"))


def _in_play(scope: Scope) -> QuerySet[Match]:
    return Match.objects.filter(series__in=Series.objects.open(), ended_at=None)


def _rooms_in_play(scope: Scope) -> QuerySet[Room]:
    return Room.objects.filter(pk__in=Tournament.objects.exclude(due_at=None).values("room"))


LISTS: dict[str, Listed] = {
    **{figure.value: _of_tally(tally) for figure, tally in TALLIES.items()},
    Figure.SITTINGS.value: Listed(Series, "Sittings, by their matches", _sittings),
    "players": Listed(User, "Players", _active),
    "new": Listed(User, "New players", _new),
    "returning": Listed(User, "Returning players", _returning),
    "cohort": Listed(User, "New players who played so many weeks later", _cohort),
    "funnel": Listed(User, "Newcomers, by step and how they came", _funnel),
    "sign_ups": Listed(User, "Sign-ups", people.signed_up),
    "in_groups": Listed(Match, "Matches in groups", _in_groups),
    "invites": Listed(Invite, "Invites", _invites),
    "accepted": Listed(Invite, "Invites that a person joined", _accepted),
    "rooms": Listed(Room, "Rooms that started a tournament", _rooms),
    "tournaments": Listed(Tournament, "Tournaments started", _tournaments),
    "in_tournaments": Listed(Match, "Finished matches of tournaments", _tournament_matches),
    "dealt": Listed(Match, "Matches of", records.dealt, players=1),
    "record": Listed(Match, "Finished matches of", records.finished, players=1),
    "pair": Listed(Match, "Finished matches between", records.between, players=2),
    "own_runs": Listed(Run, "Daily runs of", records.runs, players=1),
    "timed": Listed(Round, "Timed rounds of", records.timed_rounds, players=1),
    "implausible": Listed(
        Round, "Implausibly quick rounds of", records.implausible_rounds, players=1
    ),
    "held": Listed(Round, "Rounds with credit for", records.held_rounds, players=1),
    "online": Listed(User, "Players online", _online),
    "seated": Listed(User, "Players at a table", lambda scope: _online(scope, playing=True)),
    "open": Listed(Series, "Open tables", lambda scope: Series.objects.open()),
    "in_play": Listed(Match, "Matches in play", _in_play),
    "rooms_in_play": Listed(Room, "Rooms in play", _rooms_in_play),
    **{
        name: Listed(rows().model, title, lambda scope, rows=rows: rows())
        for name, (title, rows) in health_rows.ROWS.items()
    },
}


class Links:
    """To the lists that this member of staff may open. Any other is the empty string."""

    def __init__(self, request: HttpRequest, scope: Scope | None = None) -> None:
        """With no `scope`, they are for all time."""
        self._request, self._is_ranged, self.scope = request, bool(scope), scope or everything()
        self._list_of = cache(self._find_list)

    def to(self, name: str, *keys: object, span: Span | None = None) -> str:
        if not (path := self._list_of(LISTS[name].model)):
            return ""
        # In one parameter, since the admin's search box keeps only the last of several.
        key = {"key": ",".join(map(str, keys))} if keys else {}
        return f"{path}?{urlencode({'figure': name} | key | self._query(span))}"

    def to_page(self, route: str, span: Span) -> str:
        return reverse(route, query=self._query(span))

    def to_player(self, user_id: int | None) -> str:
        return reverse("stats_player", args=[user_id]) if user_id and self.may_see(User) else ""

    def may_see(self, model: type[Model]) -> bool:
        return bool(self._list_of(model))

    def _query(self, span: Span | None) -> dict[str, Any]:
        first, last = span or self.scope.span
        dates = {"start": "" if first == EARLIEST else first, "end": last}
        return (dates if self._is_ranged else {}) | {"simulated": str(self.scope.simulated).lower()}

    def _find_list(self, model: type[Model]) -> str:
        if not admin.site.get_model_admin(model).has_view_permission(self._request):
            return ""
        return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
