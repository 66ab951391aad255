"""What the admin's pages of users do with devices and sign-in codes."""

from datetime import date
from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.formats import date_format
from django.utils.html import format_html, format_html_join

from games.days import day_of
from lobby.accounts.devices import codes, rows
from lobby.accounts.guests import belongings
from lobby.accounts.views.devices import shown
from lobby.models import Device, User


class WithDevices(admin.ModelAdmin[User]):
    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        latest = Device.objects.filter(user=OuterRef("pk")).order_by("-seen_at").values("seen_at")
        return super().get_queryset(request).annotate(seen_at=Subquery(latest[:1]))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.code_view)
        return [path("<path:user_id>/code/", view, name="lobby_user_code"), *super().get_urls()]

    def code_view(self, request: HttpRequest, user_id: str) -> HttpResponse:
        """For a player who has lost their cookies. A POST makes the code."""
        if (user := self.get_object(request, unquote(user_id))) is None:
            raise Http404
        if not (self.has_change_permission(request, user) and user.may_use_codes):
            raise PermissionDenied
        context = {"title": "Sign-in code", "player": user, "belongings": belongings.of(user)}
        if request.method == "POST":
            context |= shown(request, codes.issue(user))
            self.log_change(request, user, "Showed a sign-in code.")
        context |= self.admin_site.each_context(request)
        return TemplateResponse(request, "account/admin_code.html", context)

    @admin.display(description="sign-in code")
    def code(self, user: User) -> str:
        url = reverse("admin:lobby_user_code", args=[user.pk])
        return format_html('<a href="{}">Show code</a>', url) if user.may_use_codes else "-"

    @admin.display(description="device last used")
    def last_used(self, user: Any) -> date | None:
        return day_of(user.seen_at) if user.seen_at else None

    @admin.display(description="devices")
    def device_list(self, user: User) -> str:
        lines = (
            (row, date_format(day_of(row.seen_at)), ", remembered" if row.can_switch_to else "")
            for row in rows.of_player(user)
        )
        return format_html_join("", "<div>{}, last used {}{}</div>", lines) or "None"

    @admin.action(description="Sign out of every device", permissions=["change"])
    def sign_out_everywhere(self, request: HttpRequest, users: QuerySet[User]) -> None:
        chosen = [user for user in users if self.has_change_permission(request, user)]
        rows.end_sessions_without_rows(chosen)
        for user in chosen:
            rows.sign_out_everywhere(user)
            self.log_change(request, user, "Signed out of every device.")
        self.message_user(request, f"Players signed out: {len(chosen)}. A guest now needs a code.")
