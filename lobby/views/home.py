"""The front page, and the ways of starting a game from it."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from games.models import LEVELS, Series
from games.table.terms import Level, Terms
from lobby.accounts import guests
from lobby.accounts.access import barriers, private_site
from lobby.accounts.guests import belongings
from lobby.accounts.views.base import player_of
from lobby.codes import clean_code
from lobby.errors import RefusedError
from lobby.invites import invites, last_terms, levels, tables
from lobby.invites.forms import StartForm
from lobby.limits import Limit, address, spend_all
from lobby.models import Invite, User
from lobby.moderation import player_tokens
from lobby.views import overview
from lobby.views.access import account_action

GAMES_BY_PLAYER = Limit("games by player", most=120, minutes=10)
GAMES_BY_ADDRESS = Limit("games by address", most=2_000, minutes=10)


@require_safe
@never_cache
@ensure_csrf_cookie
def lobby(request: HttpRequest) -> HttpResponse:
    if private_site.is_allowed_in(request) or barriers.is_banned(request):
        return _lobby_page(request)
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
    context: dict[str, Any] = {"table_id": table_id}
    if isinstance(user := request.user, User):
        waiting = overview.Waiting(user)
        context["games"] = waiting.games_with_people(besides=table_id)
        context |= {"missed": waiting.missed(), "challenges": waiting.challenges()}
    return render(request, "lobby/notices.html", context)


def starts_a_game(start: Callable[..., Series | Invite]) -> Callable[..., HttpResponse]:
    """Make a view of `start(request, form)`. A refusal shows the lobby, with the reason."""

    @require_POST
    @wraps(start)
    def view(request: HttpRequest, **route: Any) -> HttpResponse:
        barriers.check_may_play(request)
        form = StartForm(request.POST)
        try:
            if not form.is_valid():
                raise RefusedError(form.problem)
            tables.check_limit(request.user.pk)
            by_player = {GAMES_BY_PLAYER: request.user.pk} if request.user.pk else {}
            spend_all({GAMES_BY_ADDRESS: address(request), **by_player})
            started = start(request, form, **route)
        except RefusedError as refusal:
            messages.error(request, str(refusal))
            chosen = Terms.of(form.options) if form.is_valid() else None
            return _lobby_page(request, chosen, status=400)
        levels.remember(request, form.cleaned_data["level"])
        if not form.cleaned_data["once"]:
            last_terms.remember(request, form.options)
        return redirect(started)

    return view


@starts_a_game
def play_bot(request: HttpRequest, form: StartForm) -> Series:
    level = form.cleaned_data["level"] or Level.CASUAL
    return tables.start(guests.player_for(request).pk, level, form.options)


@starts_a_game
def play_friend(request: HttpRequest, form: StartForm) -> Invite:
    return invites.make_link(guests.player_for(request), form.options)


@account_action(page="lobby")
@starts_a_game
def play_anyone(request: HttpRequest, form: StartForm) -> Invite:
    if not settings.SPEED_OPEN_TABLES:
        raise Http404
    return invites.list_open_table(player_of(request), form.options)


@account_action(page="lobby")
@starts_a_game
def challenge(request: HttpRequest, form: StartForm, user_id: int) -> Invite | Series:
    if (friend := User.objects.filter(pk=user_id).first()) is None:
        raise RefusedError(player_tokens.GONE)
    return invites.challenge(player_of(request), friend, form.options)


def _lobby_page(
    request: HttpRequest, chosen: Terms | None = None, status: int = 200
) -> HttpResponse:
    context: dict[str, Any] = {
        "is_lobby": True,
        "levels": tuple(LEVELS),
        "level": levels.preferred(request),
        "chosen": chosen or last_terms.recall(request),
    }
    if isinstance(user := request.user, User):
        context["waiting"] = waiting = overview.Waiting(user)
        context |= {"games": waiting.games(), "invites": waiting.invites()}
        context |= {"expected": waiting.expected(), "missed": waiting.missed()}
        if request.method == "GET" and "X-Live" not in request.headers:
            context["belongings"] = belongings.to_ask_about(user)
        if not user.is_guest:
            context |= {"friends": overview.friends_of(user), "asking": overview.asking(user)}
            if settings.SPEED_OPEN_TABLES:
                context |= {"has_open_tables": True, "open_tables": overview.open_tables_for(user)}
    return render(request, "lobby/lobby.html", context, status=status)
