"""Invites and welcome links in Django admin."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest

from games.admin.base import ReadOnly, TableListing
from games.admin.filters import OneOf
from lobby.codes import find_codes
from lobby.codes.addresses import reachable_origin
from lobby.models import Invite, WelcomeLink

UNANSWERED = Q(accepted_at=None, cancelled_at=None)
FRIEND_GONE = Q(kind=Invite.Kind.CHALLENGE, invitee=None)


class InviteState(OneOf):
    title = parameter_name = "state"
    conditions = {
        "open": ("Open", UNANSWERED & ~FRIEND_GONE & Q(expires_at__gt=Now())),
        "accepted": ("Accepted", ~Q(accepted_at=None)),
        "cancelled": ("Cancelled or declined", ~Q(cancelled_at=None)),
        "expired": ("Expired", UNANSWERED & (FRIEND_GONE | Q(expires_at__lte=Now()))),
    }


class InviteAdmin(ReadOnly, TableListing[Invite]):
    table_field = "series_id"
    list_display = ["code", "host", "kind", "state", "accepted_by", "created_at"]
    list_filter = [InviteState, "kind", "created_at", "host__is_simulated"]
    list_select_related = player_columns = ["host", "accepted_by"]
    search_fields = ["host__username", "invitee__username", "accepted_by__username"]
    search_help_text = "A code, or a player's name."
    ordering = ["-created_at"]
    view_on_site = False
    csv_fields = [
        *("code", "kind", *search_fields, "created_at", "expires_at", "accepted_at"),
        *("cancelled_at", "declined", "series_id", "host__is_simulated"),
    ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Invite], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        by_name, repeats = super().get_search_results(request, queryset, search_term)
        if codes := find_codes(search_term):
            return by_name | queryset.filter(code__in=codes), repeats
        return by_name, repeats

    @admin.display(description="state")
    def state(self, invite: Invite) -> str:
        if invite.accepted_at:
            return "Accepted"
        if invite.cancelled_at:
            return "Declined" if invite.declined else "Cancelled"
        return "Open" if invite.is_open else "Expired"


class WelcomeLinkAdmin(admin.ModelAdmin[WelcomeLink]):
    readonly_fields = ["created_at", "expires_at", "revoked_at"]
    exclude = ["token"]
    actions = ["revoke"]
    ordering = ["-pk"]
    view_on_site = False

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        origin = reachable_origin(request)

        def link(row: WelcomeLink) -> str:
            return "" if row.revoked_at else origin + row.get_absolute_url()

        return ["__str__", link, *self.readonly_fields]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.action(description="Revoke", permissions=["change"])
    def revoke(self, request: HttpRequest, chosen: Any) -> None:
        for row in chosen.working():
            self.log_change(request, row, "Revoked.")
        self.message_user(request, f"Welcome links revoked: {chosen.revoke()}.")
