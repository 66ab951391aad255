from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.auth import get_user_model
from django.db.models import F, Q, QuerySet
from django.db.models.lookups import Exact
from django.http import HttpRequest

from games.models import BOTS, Match, Round, Series
from games.models.matches import ENDINGS, IMPLAUSIBLE_MS, has_standard_rules, term
from games.rules.pairs import BOTH

TO_SERIES = {Series: "", Match: "series__", Round: "match__series__"}


class OneOf(admin.SimpleListFilter):
    """Each choice is a label and a condition."""

    conditions: dict[str, tuple[str, Q]]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, label) for value, (label, _) in self.conditions.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if (value := self.value()) is None:
            return queryset
        if value not in self.conditions:
            raise IncorrectLookupParameters
        return queryset.filter(self.conditions[value][1])


def opponent_filter(model: type[Series | Match | Round]) -> type[OneOf]:
    to_match = TO_SERIES[model].removesuffix("series__")
    level = F("bot_level") if model is Series else term("bot_level", to_match)

    class Opponent(OneOf):
        title = parameter_name = "opponent"
        conditions = {
            "person": ("A person", Q(Exact(level, ""))),
            **{value: (f"{name} bot", Q(Exact(level, value))) for value, name in BOTS},
        }

    return Opponent


class Rules(OneOf):
    title = parameter_name = "rules"
    conditions = {
        "standard": ("Standard", has_standard_rules()),
        "house": ("House rules", ~has_standard_rules()),
    }


class TableState(OneOf):
    title = parameter_name = "state"
    conditions = {"open": ("Open", Q(closed_at=None)), "closed": ("Closed", ~Q(closed_at=None))}


class MatchState(OneOf):
    title = parameter_name = "state"
    conditions = {
        "playing": ("In play", Q(ending="")),
        **{value: (name, Q(ending=value, voided_at=None)) for value, name in ENDINGS},
        "void": ("Void", ~Q(voided_at=None)),
    }


class Player(admin.SimpleListFilter):
    """Reached by a link. It offers the one player, because a list of them all would be endless."""

    title = parameter_name = "player"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        if (pk := _player_id(request)) is None:
            return []
        return [(str(pk), str(get_user_model().objects.filter(pk=pk).first() or "Nobody"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        tables = Series.objects.played_by(_player_id(request) or 0)
        return queryset.filter(**{f"{TO_SERIES[queryset.model]}pk__in": tables})


class Reactions(admin.SimpleListFilter):
    """Of the chosen player, or else of anyone."""

    title = parameter_name = "reactions"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("implausible", f"Under {IMPLAUSIBLE_MS} ms")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() is None:
            return queryset
        seats = [
            Q(**{f"reaction_{seat}__lt": IMPLAUSIBLE_MS, f"hinted_{seat}": False}) for seat in BOTH
        ]
        if player := _player_id(request):
            seats = [seats[seat] & Q(**{f"match__series__player_{seat}": player}) for seat in BOTH]
        return queryset.filter(seats[0] | seats[1])


def _player_id(request: HttpRequest) -> int | None:
    if (typed := request.GET.get("player")) is None:
        return None
    if not typed.isdecimal() or len(typed) > 18:
        raise IncorrectLookupParameters
    return int(typed)
