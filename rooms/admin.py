from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from games.admin import search
from games.admin.base import Listing, ReadOnly
from rooms.models import Member, Room, Tournament
from rooms.people import hosting
from rooms.tournaments.state import State


class WithResults:
    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        return Tournament.objects.select_related("room")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("rooms.view_room")

    def results(self, tournament: Tournament) -> str:
        path = reverse("room_results", args=[tournament.room.code, tournament.number])
        return format_html('<a href="{}">Standings and matches</a>', path)


class TournamentInline(ReadOnly, WithResults, admin.TabularInline[Tournament, Room]):
    model = Tournament
    fields = ["number", "format", "started_at", "finished_at", "results"]
    readonly_fields = ["results"]


class MemberInline(ReadOnly, admin.TabularInline[Member, Room]):
    model = Member
    fields = ["nickname", "user", "status", "seen_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Member]:
        return super().get_queryset(request).select_related("user")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("rooms.view_room")


@admin.register(Room)
class RoomAdmin(ReadOnly, Listing[Room]):
    list_display = ["code", "host", "players", "format", "phase", "locked", "created_at"]
    list_select_related = player_columns = ["host"]
    list_filter = ["locked", "created_at"]
    search_fields = ["code", "host__username"]
    search_help_text = "A code, the host's name, or a nickname used in the room."
    ordering = ["-pk"]
    fields = ["code", "host", "locked", "created_at", "expires_at", "screen"]
    readonly_fields = ["screen"]
    inlines = [TournamentInline, MemberInline]
    actions = ["close", "export_csv"]
    csv_fields = ["code", "host__username", "player_count", "locked", "created_at", "expires_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Room]:
        joined = Member.objects.filter(room=OuterRef("pk")).values("room").annotate(n=Count("pk"))
        rooms = super().get_queryset(request).prefetch_related("tournaments")
        return rooms.annotate(player_count=Subquery(joined.values("n")))

    def csv_rows(self, chosen: QuerySet[Room]) -> QuerySet[Any]:
        return super().csv_rows(chosen.prefetch_related(None))

    def rows_with(self, request: HttpRequest, word: str) -> Q:
        members = Member.objects.all()
        named = members.filter(search.in_names(members, "nickname", word)).values("room")
        return super().rows_with(request, word) | Q(pk__in=named)

    def players(self, room: Any) -> int:
        return room.player_count or 0

    def format(self, room: Room) -> str:
        return _latest(room).get_format_display()

    def phase(self, room: Room) -> str:
        return _latest(room).phase.label

    @admin.display(description="Big screen")
    def screen(self, room: Room) -> str:
        return format_html('<a href="{}">Watch</a>', reverse("room_screen", args=[room.code]))

    @admin.action(description="End play and withdraw the code", permissions=["act"])
    def close(self, request: HttpRequest, chosen: QuerySet[Room]) -> None:
        for room in chosen:
            with transaction.atomic():
                hosting.close(State.locked(room.pk))
                self.log_change(request, room, "Closed.")
        self.message_user(request, f"Rooms closed: {len(chosen)}.")


@admin.register(Tournament)
class TournamentAdmin(ReadOnly, WithResults, Listing[Tournament]):
    list_display = ["__str__", "room", "started_at", "finished_at", "results"]
    list_filter = ["format", "started_at"]
    ordering = ["-pk"]
    fields = ["room", "number", "format", "started_at", "finished_at", "results"]
    csv_fields = ["room__code", "number", "format", "started_at", "finished_at"]


def _latest(room: Room) -> Tournament:
    return list(room.tournaments.all())[-1]
