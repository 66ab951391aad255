from collections.abc import Callable
from http import HTTPStatus
from uuid import UUID

from django.contrib import messages
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.models import Series
from lobby.accounts.names import find_account
from lobby.accounts.views.base import player_of
from lobby.codes import qr
from lobby.codes.addresses import reachable_origin
from lobby.errors import RefusedError
from lobby.friends import friends, links
from lobby.invites import last_terms
from lobby.limits import TooManyError
from lobby.models import FriendLink, User
from lobby.moderation import blocks, known_players, player_tokens
from lobby.moderation.known_players import KnownPlayer
from lobby.replies import as_json, reply
from lobby.views import overview
from lobby.views.access import account_action, account_required
from lobby.views.people import Row
from lobby.views.players import ACTIONS, LIMITS, REQUESTS

ANSWERS: dict[str, Callable[[User, User], object]] = {
    "accept": friends.accept,
    "decline": friends.decline,
    "withdraw": friends.withdraw,
    "remove": friends.remove,
    "unblock": lambda user, other: blocks.unblock(user, KnownPlayer.by_name(other)),
}


@require_safe
@never_cache
@account_required
def page(request: HttpRequest) -> HttpResponse:
    return _page(request)


@account_action(page="friends")
def by_name(request: HttpRequest, action: str) -> HttpResponse:
    """Ask, block or report a name that was typed. A refusal keeps it in the box."""
    user, typed = player_of(request), request.POST.get("name", "").strip()
    # Spent even if nobody has the name, or names could be guessed at without end.
    LIMITS.get(action, REQUESTS).spend(user.pk)
    try:
        if (other := find_account(typed)) is None:
            raise RefusedError(_("Nobody has that name. A guest has to sign up first."))
        messages.success(request, ACTIONS[action](request, KnownPlayer.by_name(other)))
    except RefusedError as refusal:
        form = "add" if action == "request" else "safety"
        return _page(request, status=400, **{form: {"typed": typed, "refusal": str(refusal)}})
    return redirect("friends")


@account_action(page="friends")
def answer(request: HttpRequest, user_id: int, action: str) -> HttpResponse:
    if action not in ANSWERS:
        raise Http404
    user, back = player_of(request), "lobby" if "from_lobby" in request.POST else "friends"
    other = User.objects.filter(pk=user_id).first()
    if other is None or (action == "accept" and not other.is_active):
        return reply(request, str(player_tokens.GONE), back, HTTPStatus.GONE)
    ANSWERS[action](user, other)
    if action == "accept" and not friends.are_friends(user.pk, other.pk):
        return reply(request, _("That request isn't here any more."), back, HTTPStatus.GONE)
    return redirect(back)


@never_cache
def remove(request: HttpRequest, user_id: int) -> HttpResponse:
    """A GET asks first."""
    if request.method == "POST":
        return answer(request, user_id=user_id, action="remove")
    return _ask_to_remove(request, user_id)


@require_safe
@account_required
def _ask_to_remove(request: HttpRequest, user_id: int) -> HttpResponse:
    friend = User.objects.filter(pk=user_id).first()
    if friend is None or not friends.are_friends(player_of(request).pk, friend.pk):
        return redirect("friends")
    return render(request, "lobby/remove_friend.html", {"friend": friend})


@account_action(page="friends")
def ask_opponent(request: HttpRequest, table_id: UUID) -> HttpResponse:
    """Answers in JSON, because the player stays at the table."""
    user = player_of(request)
    series = get_object_or_404(Series.objects.named().played_by(user.pk), pk=table_id)
    opponent = known_players.opponent_at(series, user)
    if series.bot_level or (opponent and opponent.player.is_guest):
        raise Http404
    if opponent is None:
        return as_json(str(player_tokens.GONE), HTTPStatus.BAD_REQUEST)
    REQUESTS.spend(user.pk)
    try:
        return as_json(ACTIONS["request"](request, opponent))
    except RefusedError as refusal:
        return as_json(str(refusal), HTTPStatus.BAD_REQUEST)


@account_action(page="friends")
def who_can_ask(request: HttpRequest) -> HttpResponse:
    said = {
        "anyone": _("Anyone who knows your name can ask to be your friend."),
        "opponents": _("Only people you have played can ask to be your friend."),
    }
    if (who := request.POST.get("who", "").strip().lower()) not in said:
        return reply(request, _("Choose who can ask to be your friend."), "friends", status=400)
    friends.limit_requests(player_of(request), opponents_only=who == "opponents")
    return reply(request, said[who], "friends")


def _page(request: HttpRequest, status: int = 200, **extra: dict[str, str]) -> HttpResponse:
    user = player_of(request)
    listed = overview.friends_of(user)
    asking, asked = overview.asking(user), overview.asked_by(user)
    shown = [*map(KnownPlayer.by_name, [*(friend.user for friend in listed), *asking, *asked])]
    context = {
        "friends": listed,
        "requests": [Row("request", each, each.pk) for each in asking],
        "asked": asked,
        "met": [each for each in known_players.recent_opponents(user) if each not in shown],
        "blocked": known_players.blocked_by(user),
        "chosen": last_terms.recall(request),
        "new_friend": links.new_friend(user),
        **_link(request, user),
        **extra,
    }
    return render(request, "lobby/friends.html", context, status=status)


def _link(request: HttpRequest, user: User) -> dict[str, object]:
    """Nothing if no link can be made just now. The rest of the page only reads."""
    try:
        # An open page keeps its link, which may be in the middle of being scanned.
        shown = links.to_show(user, however_old="X-Live" in request.headers)
    except (TooManyError, DatabaseError):
        return {}
    url = reachable_origin(request) + shown.get_absolute_url()
    earlier = FriendLink.objects.working().filter(owner=user).exclude(pk=shown.pk).count()
    return {"own_link": shown, "link": url, "qr": qr.as_svg(url), "earlier_links": earlier}
