"""What every list in the admin shares."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, TypeVar
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.auth import get_user_model
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from games.admin import search
from games.bidi import untranslated
from games.history.exports import csv_response

EXPORT_BATCH = 1_000

Row = TypeVar("Row", bound=Model)


def player_link(user_id: int, name: object) -> str:
    page = reverse("stats_player", args=[user_id])
    return format_html('<a href="{}">{}</a>', page, untranslated(name))


def players_column(title: str, *fields: str) -> Callable[[Model], str | None]:
    """Links to the players in these fields."""

    @admin.display(description=title, ordering=None if fields[1:] else fields[0])
    def players(row: Model) -> str | None:
        found = (attrgetter(field.replace("__", "."))(row) for field in fields)
        links = [(player_link(user.pk, user),) for user in found if user]
        return format_html_join(", ", "{}", links) or None

    return players


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class Listing(admin.ModelAdmin[Row]):
    """A list that stays quick when it is long, and that can be downloaded.

    A search field that ends in `username` finds that player, however the name is typed.
    """

    actions = ["export_csv"]
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    csv_fields: list[str]
    player_columns: Sequence[str] = ()
    """Those that link to a player's page, for staff who may open it."""
    seats: Sequence[str] = ()
    """The same, for a last column with both players of a table."""

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        columns: list[Any] = [*super().get_list_display(request)]
        if not self.admin_site.get_model_admin(get_user_model()).has_view_permission(request):
            return columns
        for field in self.player_columns:
            columns[columns.index(field)] = players_column(field.replace("_", " "), field)
        return [*columns, players_column("players", *self.seats)] if self.seats else columns

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Row], search_term: str
    ) -> tuple[QuerySet[Row], bool]:
        """Every word must be found, each in any field."""
        words = search.words(search_term)
        if len(words) > search.MAX_WORDS:
            messages.error(request, f"Search for at most {search.MAX_WORDS} words at a time.")
            return queryset.none(), False
        return queryset.filter(*(self.rows_with(request, word) for word in words)), False

    def rows_with(self, request: HttpRequest, word: str) -> Q:
        return search.in_fields(self.get_search_fields(request), word)

    def has_act_permission(self, request: HttpRequest) -> bool:
        """The model's change permission, even where `ReadOnly` closes its form."""
        return request.user.has_perm(f"{self.opts.app_label}.change_{self.opts.model_name}")

    def csv_rows(self, chosen: QuerySet[Row]) -> QuerySet[Any]:
        return chosen.values_list(*self.csv_fields)

    @admin.action(description="Export as CSV", permissions=["view"])
    def export_csv(self, request: HttpRequest, chosen: QuerySet[Row]) -> StreamingHttpResponse:
        headings = [field.removesuffix("__username").split("__")[-1] for field in self.csv_fields]
        rows = self.csv_rows(chosen).iterator(EXPORT_BATCH)
        return csv_response(request, f"speed-{self.opts.verbose_name_plural}.csv", headings, rows)


class TableListing(Listing[Row]):
    """A list whose search also takes a table's ID, an alias, or the name of a bot."""

    table_field: str

    def rows_with(self, request: HttpRequest, word: str) -> Q:
        at_table = Q(**{f"{self.table_field}__in": search.tables_naming(word)})
        return super().rows_with(request, word) | at_table

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Row], search_term: str
    ) -> tuple[QuerySet[Row], bool]:
        try:
            table_id = UUID(search_term.strip())
        except ValueError:
            return super().get_search_results(request, queryset, search_term)
        return queryset.filter(**{self.table_field: table_id}), False
