"""Blocking, reporting or asking a player whose name a page has shown."""

from collections.abc import Callable
from http import HTTPStatus

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.bidi import with_names
from lobby.accounts.views.base import player_of
from lobby.errors import RefusedError
from lobby.friends import friends
from lobby.limits import Limit, TooManyError, address
from lobby.models import User
from lobby.moderation import blocks, known_players, player_tokens, reports
from lobby.moderation.known_players import KnownPlayer
from lobby.replies import as_json, reply, wants_json

REQUESTS = Limit("friend requests", most=60, minutes=60)
BLOCKS = Limit("blocks", most=60, minutes=60)
"""Separate from requests, so that a child who has sent too many can still block."""


def _ask(request: HttpRequest, known: KnownPlayer) -> str:
    user = player_of(request)
    if known.is_alias:
        raise RefusedError(_("You can't add a friend from a room."))
    if user.is_guest or known.player.is_guest:
        raise RefusedError(_("You both need an account to be friends."))
    if not known.player.is_active:
        raise RefusedError(player_tokens.GONE)
    if friends.request(user, known.player):
        return with_names(_("You and {name} are friends."), name=known.name)
    # Translators: You have sent this player a friend request.
    return with_names(_("You asked {name}."), name=known.name)


def _block(request: HttpRequest, known: KnownPlayer) -> str:
    blocks.block(player_of(request), known)
    return with_names(_("{name} is blocked."), name=known.name)


def _unblock(request: HttpRequest, known: KnownPlayer) -> str:
    blocks.unblock(player_of(request), known)
    return with_names(_("{name} is not blocked any more."), name=known.name)


def _report(request: HttpRequest, known: KnownPlayer) -> str:
    user = player_of(request)
    reports.report(user, known, address(request))
    return _("Thank you. The person who runs this site will look at that name.")


ACTIONS: dict[str, Callable[[HttpRequest, KnownPlayer], str]] = {
    "request": _ask,
    "block": _block,
    "unblock": _unblock,
    "report": _report,
}
"""Each returns a message for the player, or raises `RefusedError`."""
LIMITS = {"request": REQUESTS, "block": BLOCKS}


@require_safe
@never_cache
@login_required
def listing(request: HttpRequest) -> HttpResponse:
    """What a guest has in place of the friends page."""
    user = player_of(request)
    context = {
        "met": known_players.recent_opponents(user),
        "blocked": known_players.blocked_by(user),
    }
    return render(request, "lobby/players.html", context)


@require_safe
@never_cache
@login_required
def page(request: HttpRequest, token: str) -> HttpResponse:
    user = player_of(request)
    try:
        known = player_tokens.read(user, token)
    except RefusedError as refusal:
        return reply(request, str(refusal), _list_for(user), HTTPStatus.BAD_REQUEST)
    context = {
        "token": token,
        "name": known.name,
        "is_blocked": blocks.has_blocked(user, known),
        "is_reported": reports.is_waiting(user, known),
        "list_url": _list_for(user),
    }
    return render(request, "lobby/player.html", context)


@require_POST
def act(request: HttpRequest, token: str, action: str) -> HttpResponse:
    if action not in ACTIONS:
        raise Http404
    player_page = reverse("player", args=[token])
    if not isinstance(user := request.user, User):
        return redirect_to_login(player_page)
    back = _list_for(user)
    try:
        known = player_tokens.read(user, token)
        if "from_player" in request.POST:
            back = player_page
        if action in LIMITS:
            LIMITS[action].spend(user.pk)
        return reply(request, ACTIONS[action](request, known), back)
    except RefusedError as refusal:
        return reply(request, str(refusal), back, HTTPStatus.BAD_REQUEST)
    except TooManyError as error:
        if wants_json(request):
            return as_json(str(error), HTTPStatus.TOO_MANY_REQUESTS)
        raise


def _list_for(user: User) -> str:
    return reverse("players" if user.is_guest else "friends")
