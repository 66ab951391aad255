"""Series, matches and rounds in Django admin. Results are the table's to write, never staff's."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from games.models import Match, Round, Series


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class MatchInline(ReadOnly, admin.TabularInline[Match, Series]):
    model = Match
    fields = ["number", "started_at", "ending", "winner", "score_0", "score_1"]
    ordering = ["number"]
    show_change_link = True


class RoundInline(ReadOnly, admin.TabularInline[Round, Match]):
    model = Round
    fields = ["number", "winner", "won_by", "duration_ms", "left_0", "left_1", "flips", "races"]
    show_change_link = True


@admin.register(Series)
class SeriesAdmin(ReadOnly, admin.ModelAdmin[Series]):
    list_display = ["__str__", "bot_level", "created_at", "closed_at"]
    list_filter = ["bot_level"]
    list_select_related = ["player_0", "player_1"]
    search_fields = ["player_0__username", "player_1__username"]
    ordering = ["-created_at"]
    inlines = [MatchInline]


@admin.register(Match)
class MatchAdmin(ReadOnly, admin.ModelAdmin[Match]):
    list_display = ["__str__", "score_0", "score_1", "winner", "ending", "started_at"]
    list_filter = ["ending", "series__bot_level"]
    list_select_related = ["series__player_0", "series__player_1"]
    search_fields = ["series__player_0__username", "series__player_1__username"]
    ordering = ["-started_at"]
    inlines = [RoundInline]


@admin.register(Round)
class RoundAdmin(ReadOnly, admin.ModelAdmin[Round]):
    list_display = ["__str__", "match", "winner", "duration_ms", "flips", "races", "ended_at"]
    list_select_related = ["match__series__player_0", "match__series__player_1"]
    ordering = ["-ended_at"]
