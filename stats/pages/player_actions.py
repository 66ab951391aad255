"""What staff may do from a player's page. The list of users does the work, and logs it."""

from typing import Any, NamedTuple

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from lobby.models import Report, User


class Action(NamedTuple):
    name: str
    label: str
    effect: str


class Offered(NamedTuple):
    pages: dict[str, str]
    actions: list[Action]


BAN = Action("ban", "Ban", "They are signed out, and lose any match in play.")
UNBAN = Action("unban", "Unban", "They can sign in and play again.")
RESET = Action("make_reset_links", "Make a password link", "It works once, for a day.")
SIGN_OUT = Action("sign_out_everywhere", "Sign out everywhere", "A guest then needs a code.")


def offered(request: HttpRequest, user: User) -> Offered:
    users = admin.site.get_model_admin(User)
    may_change = users.has_change_permission(request, user)
    pages = {
        ("Edit" if may_change else "Details", "change"): True,
        ("Show code", "code"): may_change and user.may_use_codes,
        ("Delete", "delete"): users.has_delete_permission(request, user),
    }
    actions = {
        BAN: user.is_active and user != request.user,
        UNBAN: not user.is_active,
        RESET: user.is_active and not (user.is_guest or user.is_simulated),
        SIGN_OUT: not user.is_simulated,
    }
    return Offered(
        {
            label: reverse(f"admin:lobby_user_{page}", args=[user.pk])
            for (label, page), fits in pages.items()
            if fits
        },
        [action for action, fits in actions.items() if fits and may_change],
    )


def take(request: HttpRequest, user: User) -> HttpResponse | None:
    """One that no longer fits, as after a double tap, says so itself."""
    users: Any = admin.site.get_model_admin(User)
    name = request.POST.get("action")
    is_known = any(name == action.name for action in (BAN, UNBAN, RESET, SIGN_OUT))
    if not (is_known and users.has_change_permission(request, user)):
        raise PermissionDenied
    reports: Any = admin.site.get_model_admin(Report)
    waiting = Report.objects.waiting().filter(player=user)
    if name == BAN.name and waiting.exists() and reports.has_moderate_permission(request):
        reports.ban(request, waiting)  # Which closes them too.
        return None
    response: HttpResponse | None = getattr(users, str(name))(
        request, User.objects.filter(pk=user.pk)
    )
    return response
