"""Neither list shows a seed or a log, so staff can play the day's deal too."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from games.admin.base import Listing, ReadOnly
from practice.models import DailyDeal, Run


@admin.register(DailyDeal)
class DailyDealAdmin(ReadOnly, Listing[DailyDeal]):
    list_display = ["day", "players", "par", "par_is_proven"]
    fields = ["day", "par", "par_is_proven"]
    csv_fields = ["day", "player_count", "par", "par_is_proven"]
    ordering = ["-day"]
    view_on_site = False  # Its page shows only the reader's own runs.

    def get_queryset(self, request: HttpRequest) -> QuerySet[DailyDeal]:
        deals = super().get_queryset(request).defer("par_log")
        return deals.annotate(player_count=Count("runs", filter=Q(runs__counts=True)))

    def players(self, deal: Any) -> int:
        return int(deal.player_count)


@admin.register(Run)
class RunAdmin(ReadOnly, Listing[Run]):
    list_display = ["deal", "player", "ms", "flips", "counts", "hinted", "started_at"]
    fields = ["deal", "player", "ms", "flips", "counts", "hinted", "started_at", "ended_at"]
    csv_fields = ["deal__day", "player__username", "ms", "flips", "counts", "hinted", "started_at"]
    list_filter = ["counts", "hinted", "deal__day"]
    list_select_related = ["deal", "player"]
    player_columns = ["player"]
    search_fields = ["player__username"]
    ordering = ["-pk"]
    view_on_site = False  # Only its player may see its replay.

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return super().get_queryset(request).defer("log", "deal__par_log")
