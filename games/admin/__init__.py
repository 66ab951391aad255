"""Series, matches and rounds in Django admin. Staff cannot edit a result."""

from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html

from games import wording
from games.admin import filters, outbox  # noqa: F401
from games.admin.base import ReadOnly, TableListing
from games.admin.search import SEARCH_HELP, player_names
from games.models import Match, Round, Series
from games.models.matches import term
from games.results import ratings
from games.series.closing import close_table
from games.table.results import Ending

MAX_VOIDED_AT_ONCE = 50
PLAYERS = ["player_0", "player_1"]


class MatchColumns:
    @admin.display(description="score")
    def final_score(self, match: Match) -> str:
        return "{}\N{EN DASH}{}".format(*match.score)

    @admin.display(description="winner")
    def winner_name(self, match: Match) -> str:
        if match.winner is not None:
            return match.winner_name
        return "Draw" if match.ending not in ("", Ending.ABANDONED) else "-"

    @admin.display(description="state", ordering="ending")
    def state(self, match: Match) -> str:
        return "Void" if match.voided_at else match.get_ending_display() or "In play"


class RoundColumns:
    def get_queryset(self, request: HttpRequest) -> QuerySet[Round]:
        players = [f"match__series__{player}" for player in PLAYERS]
        return Round.objects.defer("log").select_related(*players)

    @admin.display(description="winner")
    def winner_name(self, round_: Round) -> str:
        return round_.match.names[round_.winner]

    @admin.display(description="seconds")
    def seconds(self, round_: Round) -> str:
        return f"{round_.duration_ms / 1000:.1f}"

    @admin.display(description="replay")
    def replay(self, round_: Round) -> str:
        return format_html('<a href="{}">Watch</a>', round_.get_absolute_url()) if round_.pk else ""


class MatchInline(ReadOnly, MatchColumns, admin.TabularInline[Match, Series]):
    model = Match
    fields = readonly_fields = ("started_at", "final_score", "winner_name", "state")
    show_change_link = True

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        return Match.objects.select_related(*(f"series__{p}" for p in PLAYERS)).order_by("number")


class RoundInline(ReadOnly, RoundColumns, admin.TabularInline[Round, Match]):
    model = Round
    fields = readonly_fields = (
        *("replay", "winner_name", "won_by", "seconds", "left_0", "left_1", "flips", "races"),
        *("reaction_0", "reaction_1", "round_trip_0", "round_trip_1", "held_0", "held_1"),
        *("hinted_0", "hinted_1"),
    )

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Whoever may see a match may see its rounds."""
        return True


@admin.register(Series)
class SeriesAdmin(ReadOnly, TableListing[Series]):
    table_field = "pk"
    actions = ["close_tables", "export_csv"]
    list_display = ["__str__", "created_at", "closed_at", "watch"]
    list_filter = [
        *(filters.Player, filters.TableState, filters.opponent_filter(Series)),
        *("created_at", "simulated"),
    ]
    list_select_related = seats = PLAYERS
    search_fields = player_names()
    search_help_text = SEARCH_HELP
    ordering = ["-created_at"]
    inlines = [MatchInline]
    readonly_fields = ["watch"]
    view_on_site = False  # The table itself opens for its two players alone.
    csv_fields = [
        *("id", *player_names(), "bot_level", "all_six", "decider", "handicap"),
        *("created_at", "closed_at", "simulated", "best_of", "same_rank", "jokers"),
    ]

    @admin.display(description="live")
    def watch(self, series: Series) -> str:
        page = reverse("watch", args=[series.pk])
        return "-" if series.closed_at else format_html('<a href="{}">Watch</a>', page)

    @admin.action(description="Close the table", permissions=["act"])
    def close_tables(self, request: HttpRequest, chosen: QuerySet[Series]) -> None:
        closing = 0
        for series in chosen.filter(closed_at=None):
            if close_table(series):
                self.log_change(request, series, "Closed the table.")
                closing += 1
        if closing:
            messages.success(request, f"Tables closing in the next few seconds: {closing}.")
        else:
            messages.warning(request, "None of those tables is open.")


@admin.register(Match)
class MatchAdmin(ReadOnly, MatchColumns, TableListing[Match]):
    table_field = "series"
    actions = ["void_matches", "export_csv"]
    list_display = ["__str__", "final_score", "winner_name", "state", "started_at"]
    list_filter = [
        *(filters.Player, filters.MatchState, filters.opponent_filter(Match)),
        *(filters.Rules, "started_at", "series__simulated"),
    ]
    list_select_related = seats = [f"series__{player}" for player in PLAYERS]
    search_fields = player_names("series__")
    search_help_text = SEARCH_HELP
    ordering = ["-started_at"]
    fields = readonly_fields = (
        *("series", "number", "played_with", "final_score", "winner_name", "ending"),
        *("started_at", "ended_at", "voided_at"),
    )
    inlines = [RoundInline]
    csv_fields = [
        *("id", "series", "number", *player_names("series__"), "term__bot_level", "term__handicap"),
        *("started_at", "ended_at", "ending", "winner", "score_0", "score_1", "voided_at"),
        *("series__simulated", "term__best_of", "term__same_rank", "term__jokers"),
    ]

    def csv_rows(self, chosen: QuerySet[Match]) -> QuerySet[Any]:
        columns = (
            term(field.removeprefix("term__")) if field.startswith("term__") else field
            for field in self.csv_fields
        )
        return chosen.values_list(*columns)

    @admin.display(description="terms")
    def played_with(self, match: Match) -> str:
        return ", ".join(wording.terms(match.options, match.names)) or "Standard"

    @admin.action(description="Void the match", permissions=["act"])
    def void_matches(self, request: HttpRequest, chosen: QuerySet[Match]) -> HttpResponse | None:
        voidable = chosen.filter(voided_at=None).exclude(ending="")
        matches = list(voidable[: MAX_VOIDED_AT_ONCE + 1])
        if not matches:
            messages.warning(request, "Those matches are void already, or still in play.")
        elif len(matches) > MAX_VOIDED_AT_ONCE:
            messages.error(request, f"Void at most {MAX_VOIDED_AT_ONCE} matches at a time.")
        elif "confirmed" in request.POST:
            voided = sum(self._void(request, match) for match in matches)
            ratings.repair()
            messages.success(request, f"Matches voided: {voided}. Ratings have been put right.")
        else:
            context = {
                **self.admin_site.each_context(request),
                "title": "Void these matches?",
                "opts": self.opts,
                "matches": matches,
                "skipped": chosen.count() - len(matches),
            }
            return TemplateResponse(request, "admin/games/match/void.html", context)
        return None

    @transaction.atomic
    def _void(self, request: HttpRequest, match: Match) -> bool:
        if voided := ratings.mark_void(match):
            self.log_change(request, match, "Voided the match.")
        return voided


@admin.register(Round)
class RoundAdmin(ReadOnly, RoundColumns, TableListing[Round]):
    table_field = "match__series"
    list_display = [
        *("__str__", "replay", "match", "winner_name", "seconds"),
        *("reaction_0", "reaction_1", "hinted_0", "hinted_1", "credit", "ended_at"),
    ]
    seats = [f"match__series__{player}" for player in PLAYERS]
    sortable_by = ["ended_at"]
    list_filter = [filters.Player, filters.Reactions, "ended_at"]
    search_fields = player_names("match__series__")
    search_help_text = SEARCH_HELP
    ordering = ["-ended_at"]
    exclude = ["log"]
    csv_fields = [field.name for field in Round._meta.fields if field.name != "log"]

    @admin.display(description="credit, ms")
    def credit(self, round_: Round) -> str:
        return f"{round_.held_0} and {round_.held_1}"
