"""Reported names in Django admin."""

from typing import Any, cast

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest

from games.admin import search
from games.admin.base import Listing, ReadOnly, player_link
from games.bidi import untranslated, with_names
from lobby.accounts import names
from lobby.admin.users import ONLY_SUPERUSERS, UserAdmin, refuse
from lobby.models import Report, User
from lobby.moderation import reports


class ReportAdmin(ReadOnly, Listing[Report]):
    actions = ["replace_names", "ban", "dismiss", "export_csv"]
    list_display = ["shown_name", "is_alias", "player_now", "state", "created_at"]
    list_filter = ["state", "created_at"]
    list_select_related = ["player"]
    search_fields = ["player__username", "reporter__username"]
    search_help_text = "The reported name, or the name of either player."
    fields = [
        *("shown_name", "is_alias", "player_now", "reporter"),
        *("state", "created_at", "closed_at"),
    ]
    csv_fields = [
        *("id", "name", "player_id", "reporter_id"),
        *("state", "created_at", "closed_at", "is_alias"),
    ]

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        """Those that are waiting come first, the oldest at the top."""
        return [F("closed_at").desc(nulls_first=True), "pk"]

    def rows_with(self, request: HttpRequest, word: str) -> Q:
        reported = search.in_names(Report.objects.all(), "name", word)
        return super().rows_with(request, word) | reported

    @property
    def _users(self) -> UserAdmin:
        return cast(UserAdmin, self.admin_site.get_model_admin(User))

    @admin.display(description="reported name", ordering="name")
    def shown_name(self, report: Report) -> str:
        return untranslated(report.name)

    @admin.display(description="player now")
    def player_now(self, report: Report) -> str:
        return player_link(report.player_id, report.player)

    def has_moderate_permission(self, request: HttpRequest) -> bool:
        return self.has_act_permission(request) and self._users.has_change_permission(request)

    @admin.action(description="Replace the name", permissions=["moderate"])
    @transaction.atomic
    def replace_names(self, request: HttpRequest, chosen: QuerySet[Report]) -> None:
        closed = 0
        for report in self._waiting(chosen):
            player = User.objects.get(pk=report.player_id)  # An earlier row may have renamed them.
            if not self._users.has_change_permission(request, player):
                refuse(request, ONLY_SUPERUSERS, player)
                continue
            if str(player) == report.name:  # Otherwise they have been renamed since.
                self._replace_name(request, player)
            alike = Report.objects.filter(player=player, name=report.name)
            if self._waiting(alike).filter(is_alias=True).exists():
                self._replace_alias(request, player, report.name)
            closed += self._close(request, alike, Report.State.RENAMED)
        self._say_closed(request, closed)

    @admin.action(description="Ban the player", permissions=["moderate"])
    @transaction.atomic
    def ban(self, request: HttpRequest, chosen: QuerySet[Report]) -> None:
        players = User.objects.filter(pk__in={each.player_id for each in self._waiting(chosen)})
        self._users.ban(request, players)
        settled = Report.objects.filter(player__in=players, player__is_active=False)
        self._say_closed(request, self._close(request, settled, Report.State.BANNED))

    @admin.action(description="Dismiss: the name is fine", permissions=["act"])
    def dismiss(self, request: HttpRequest, chosen: QuerySet[Report]) -> None:
        self._say_closed(request, self._close(request, chosen, Report.State.DISMISSED))

    def _replace_name(self, request: HttpRequest, player: User) -> None:
        old = str(player)
        names.replace_name(player)
        self._users.log_change(request, player, "Replaced a reported name.")
        told = "{old} is now {new}."
        if not player.is_guest:
            told = "{old} is now {new}, and signs in with either name until they have seen it."
        messages.success(request, with_names(told, old=old, new=player))

    def _replace_alias(self, request: HttpRequest, player: User, alias: str) -> None:
        new = names.replace_alias(player, alias)
        self._users.log_change(request, player, "Replaced a reported room nickname.")
        told = "The room nickname {old} is now {new}."
        messages.success(request, with_names(told, old=alias, new=new))

    def _waiting(self, chosen: QuerySet[Report]) -> QuerySet[Report]:
        return chosen.filter(state=Report.State.WAITING)

    def _close(self, request: HttpRequest, chosen: QuerySet[Report], state: Report.State) -> int:
        closed = [report for report in self._waiting(chosen) if reports.close(report, state)]
        for report in closed:
            self.log_change(request, report, f"{state.label}.")
        return len(closed)

    def _say_closed(self, request: HttpRequest, count: int) -> None:
        level = messages.SUCCESS if count else messages.WARNING
        self.message_user(request, f"Reports closed: {count}.", level)
