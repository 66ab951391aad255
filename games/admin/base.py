"""What every list in the admin shares."""

from typing import Any, TypeVar
from uuid import UUID

from django.contrib import admin, messages
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, StreamingHttpResponse

from games.admin import search
from games.history.exports import csv_response

EXPORT_BATCH = 1_000

Row = TypeVar("Row", bound=Model)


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
