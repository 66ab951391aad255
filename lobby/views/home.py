"""The front page, and the parts of other pages that say who is waiting."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from games.models import LEVELS
from games.table.terms import Terms
from lobby.accounts.access import barriers, private_site
from lobby.accounts.guests import belongings
from lobby.codes import clean_code
from lobby.invites import invites, last_terms, levels
from lobby.models import Invite, User
from lobby.views import overview, people


@require_safe
@never_cache
@ensure_csrf_cookie
def lobby(request: HttpRequest) -> HttpResponse:
    if private_site.is_allowed_in(request) or barriers.is_banned(request):
        return front_page(request)
    return render(request, "account/barred.html", {"barrier": barriers.Barrier.NOT_INVITED})


@require_safe
@never_cache
def alerts(request: HttpRequest) -> HttpResponse:
    besides = clean_code(request.GET.get("besides", ""))
    return render(request, "lobby/alerts_alone.html", {"besides": besides})


@require_safe
@never_cache
def notices(request: HttpRequest, table_id: UUID) -> HttpResponse:
    """Who else is waiting for the player who sits at this table."""
    context: dict[str, Any] = {"table_id": table_id, "is_filled": True}
    if isinstance(user := request.user, User):
        waiting = overview.Waiting(user)
        context["games"] = waiting.games_with_people(besides=table_id)
        context |= {"missed": waiting.missed(), "challenges": waiting.challenges()}
    return render(request, "lobby/notices.html", context)


def front_page(
    request: HttpRequest, chosen: Terms | None = None, status: int = 200
) -> HttpResponse:
    context: dict[str, Any] = {
        "is_lobby": True,
        "levels": tuple(LEVELS),
        "level": levels.preferred(request),
        "chosen": chosen or last_terms.recall(request),
        "may_play_anyone": invites.may_play_anyone(request.user),
        "rows": [],
        "is_returning": False,
    }
    if isinstance(user := request.user, User):
        waiting = overview.Waiting(user)
        rows = people.rows_for(user, waiting)
        context |= {
            "rows": rows,
            "is_returning": any(row.user_id for row in rows),
            "invites": [each for each in waiting.invites if each.kind != Invite.Kind.OPEN],
        }
        if request.method == "GET" and "X-Live" not in request.headers:
            context["belongings"] = belongings.to_ask_about(user)
    return render(request, "lobby/lobby.html", context, status=status)
