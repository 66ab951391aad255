"""The ways of starting a game."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from games.models import Series
from games.table.terms import Level, Terms
from lobby.accounts import guests
from lobby.accounts.access import barriers
from lobby.accounts.views.base import player_of
from lobby.codes import clean_code
from lobby.errors import RefusedError
from lobby.invites import anyone, challenges, invites, last_terms, levels, tables
from lobby.invites.forms import StartForm
from lobby.limits import Limit, address, spend_all
from lobby.models import Invite, User
from lobby.moderation import player_tokens
from lobby.moderation.known_players import opponent_at
from lobby.views import home
from lobby.views.access import player_action

GAMES_BY_PLAYER = Limit("games by player", most=120, minutes=10)
GAMES_BY_ADDRESS = Limit("games by address", most=2_000, minutes=10)

Start = Callable[..., Series | Invite]


def starts_a_game(start: Start) -> Callable[..., HttpResponse]:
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
            chosen = Terms.of(form.options) if form.is_valid() and not form.is_once else None
            return home.front_page(request, chosen, status=400)
        levels.remember(request, form.cleaned_data["level"])
        if not form.is_once:
            last_terms.remember(request, form.options)
        return redirect(started)

    return view


@starts_a_game
def play_bot(request: HttpRequest, form: StartForm) -> Series:
    level = form.cleaned_data["level"] or Level.CASUAL
    return tables.start(guests.player_for(request).pk, level, form.options)


@starts_a_game
def play_friend(request: HttpRequest, form: StartForm) -> Invite:
    barriers.check_may_meet_strangers(request)
    return invites.make_link(guests.player_for(request), form.options)


@require_POST
def play_anyone(request: HttpRequest) -> HttpResponse:
    if not settings.SPEED_OPEN_TABLES:
        raise Http404
    if isinstance(request.user, User) and request.user.in_care:
        raise barriers.BarredError(barriers.Barrier.IN_CARE)
    if not invites.may_play_anyone(request.user):
        return redirect_to_login(reverse("lobby"))
    return _join_queue(request)


@starts_a_game
def _join_queue(request: HttpRequest, form: StartForm) -> Invite | Series:
    gives_up = "someone_else" in request.POST
    place = anyone.join(guests.player_for(request), form.options, gives_up=gives_up)
    return Series(pk=place.series_id) if place.series_id else place


@starts_a_game
def bot_meanwhile(request: HttpRequest, form: StartForm, place: Invite) -> Series:
    """The player keeps their place in the queue."""
    form.ignore_terms()
    level = form.cleaned_data["level"] or levels.preferred(request)
    return tables.start(place.host_id, level, place.options)


@player_action
@starts_a_game
def challenge(request: HttpRequest, form: StartForm, user_id: int) -> Invite | Series:
    if (friend := User.objects.filter(pk=user_id).first()) is None:
        raise RefusedError(player_tokens.GONE)
    return challenges.to_friend(player_of(request), friend, form.options)


@player_action
@starts_a_game
def play_again(request: HttpRequest, form: StartForm, table_id: UUID) -> Invite | Series:
    """A room's table leads nowhere: the challenge would show who was behind the alias."""
    form.ignore_terms()
    user = player_of(request)
    table = get_object_or_404(Series.objects.named().played_by(user.pk), pk=table_id, solo=False)
    if table.bot_level:
        return tables.start_like(table, challenges.last_options(table), form.cleaned_data["level"])
    if (opponent := opponent_at(table, user)) is None:
        raise RefusedError(player_tokens.GONE)
    return challenges.again(user, opponent.player, table)


@player_action
@starts_a_game
def challenge_back(request: HttpRequest, form: StartForm, code: str) -> Invite | Series:
    form.ignore_terms()
    user = player_of(request)
    return challenges.back(get_object_or_404(user.challenges, code=clean_code(code)), user)
