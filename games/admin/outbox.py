"""Records that the database refused, and listeners that have failed."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from games.admin.base import ReadOnly, TableListing
from games.admin.search import SEARCH_HELP, player_names
from games.models import MatchEvent, RefusedRecord
from games.results import records


@admin.register(RefusedRecord)
class RefusedRecordAdmin(ReadOnly, TableListing[RefusedRecord]):
    table_field = "series"
    actions = ["try_again", "export_csv"]
    list_display = ["__str__", "series", "error", "created_at"]
    list_select_related = ["series__player_0", "series__player_1"]
    search_fields = player_names("series__")
    search_help_text = SEARCH_HELP
    csv_fields = ["id", "series", "error", "created_at", "record"]

    @admin.action(description="Try to save again", permissions=["act"])
    def try_again(self, request: HttpRequest, chosen: QuerySet[RefusedRecord]) -> None:
        saved = [records.try_again(refused) for refused in chosen.order_by("pk")]
        level = messages.SUCCESS if all(saved) else messages.WARNING
        self.message_user(request, f"Records saved: {sum(saved)} of {len(saved)}.", level)


@admin.register(MatchEvent)
class MatchEventAdmin(ReadOnly, TableListing[MatchEvent]):
    table_field = "match__series"
    list_display = ["__str__", "failures", "due_at"]
    search_fields = player_names("match__series__")
    search_help_text = SEARCH_HELP
    csv_fields = ["match", "listener", "failures", "due_at"]
