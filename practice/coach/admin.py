from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from games.admin.base import Listing, ReadOnly
from practice.models import RoundSummary


@admin.register(RoundSummary)
class RoundSummaryAdmin(ReadOnly, Listing[RoundSummary]):
    list_display = ["__str__", "player", "round_ms", "reaction_ms", "ended_at"]
    list_select_related = ["player"]
    list_filter = ["same_rank", "jokers"]
    search_fields = ["player__username"]
    search_help_text = "A player's name."
    csv_fields = [
        *("player__username", "round__match", "round__number", "seat", "ended_at"),
        *("same_rank", "jokers", "round_ms", "reaction_ms"),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[RoundSummary]:
        return super().get_queryset(request).defer("timings")
