from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from games.admin.base import Listing, ReadOnly
from stats.models import Incident


class IncidentAdmin(ReadOnly, Listing[Incident]):
    list_display = ["kind", "detail", "times", "first_at", "last_at", "stall_ms"]
    list_filter = ["kind"]
    ordering = ["-last_at"]
    csv_fields = ["kind", "detail", "times", "first_at", "last_at", "longest_ms"]

    @admin.display(description="longest stall (ms)")
    def stall_ms(self, incident: Incident) -> int | None:
        return incident.longest_ms or None

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False  # The Health page leads here.

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("games.view_match")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Which takes one that has been dealt with off the admin's front page."""
        return bool(getattr(request.user, "is_superuser", False))
