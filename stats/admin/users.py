"""The list of users, with how much each has played."""

from datetime import datetime
from typing import Any

from django.contrib import admin, messages
from django.db import DatabaseError
from django.db.models import F, QuerySet, Value
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from games.admin.base import player_link
from games.models import Match
from lobby.admin.users import UserAdmin
from lobby.models import User
from lobby.templatetags.pictures import picture
from stats.days import EARLIEST, start_of
from stats.summaries import day_cache

COUNT_FOR_S = 2
BEHIND = "Matches and last played are still being counted, so some are out of date."


class PlayersAdmin(UserAdmin):
    list_display = [
        *("player", "matches", "last_played", "last_used", "is_guest", "is_active", "is_staff"),
        *("date_joined", "code", "details"),
    ]
    list_display_links = ["details"]
    csv_fields = [*UserAdmin.csv_fields, "matches", "last_played"]
    readonly_fields = [*UserAdmin.readonly_fields, "page"]
    fieldsets = [
        *UserAdmin.fieldsets[:-1],
        ("History", {"fields": ["page", *UserAdmin.readonly_fields]}),
    ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.method == "GET" and self.has_view_permission(request):
            try:
                is_behind = bool(day_cache.refresh(COUNT_FOR_S))
            except DatabaseError:  # A full disk should not hide the list.
                is_behind = True
            if is_behind:
                messages.warning(request, BEHIND)
        return super().changelist_view(request, extra_context)

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        columns = super().get_list_display(request)
        if not self.admin_site.get_model_admin(Match).has_view_permission(request):
            columns[columns.index("matches")] = "matches_unlinked"
        if not self.has_change_permission(request):
            columns.remove("code")
        return columns

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        totals = {"matches": Coalesce("totals__matches", 0), "last_played": F("totals__last_at")}
        return super().get_queryset(request).annotate(**totals)

    @admin.display(description="name", ordering="username")
    def player(self, user: User) -> str:
        name = f"{user.nickname} ({user.username})" if user.nickname else user.username
        return format_html("{} {}", picture(user), player_link(user.pk, name))

    @admin.display(ordering="matches")
    def matches(self, user: Any) -> str:
        query = {"figure": "dealt", "key": user.pk}
        listing = reverse("admin:games_match_changelist", query=query)
        return format_html('<a href="{}">{}</a>', listing, user.matches) if user.matches else "0"

    @admin.display(description="matches", ordering="matches")
    def matches_unlinked(self, user: Any) -> int:
        return int(user.matches)

    # The two databases put nulls at opposite ends.
    @admin.display(ordering=Coalesce("last_played", Value(start_of(EARLIEST))))
    def last_played(self, user: Any) -> datetime | None:
        played_at: datetime | None = user.last_played
        return played_at

    def details(self, user: User) -> str:
        return "Details"

    @admin.display(description="play")
    def page(self, user: User) -> str:
        return player_link(user.pk, "Record, matches and reports")
