import html
from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import strip_tags
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.bidi import with_names
from games.models import Series
from lobby import friends, overview
from lobby.limits import Limit
from lobby.models import User
from lobby.names import find_account
from lobby.refusals import RefusedError
from lobby.views.access import account_action, account_of, account_required

REQUESTS = Limit("friend requests", most=60, minutes=60)

ANSWERS: dict[str, Callable[[User, User], object]] = {
    "accept": friends.accept,
    "decline": friends.decline,
    "withdraw": friends.withdraw,
    "remove": friends.remove,
    "unblock": friends.unblock,
}


@require_safe
@never_cache
@account_required
def page(request: HttpRequest) -> HttpResponse:
    return _page(request)


@account_action(page="friends")
def by_name(request: HttpRequest, action: str) -> HttpResponse:
    """Ask or block someone. The name may have been typed, so a refusal keeps it in the box."""
    user, typed = account_of(request), request.POST.get("name", "").strip()
    REQUESTS.spend(user.pk)
    try:
        if (other := find_account(typed)) is None:
            raise RefusedError("Nobody has that name. A guest has to sign up first.")
        messages.success(request, _ask(user, other) if action == "request" else _block(user, other))
    except RefusedError as refusal:
        return _page(request, status=400, typed=typed, refusal=str(refusal))
    return redirect("friends")


@account_action(page="friends")
def answer(request: HttpRequest, user_id: int, action: str) -> HttpResponse:
    if action not in ANSWERS:
        raise Http404
    ANSWERS[action](account_of(request), get_object_or_404(User, pk=user_id))
    return redirect("lobby" if "from_lobby" in request.POST else "friends")


@account_action(page="friends")
def ask_opponent(request: HttpRequest, table_id: UUID) -> HttpResponse:
    """Answers in JSON, because the player stays at the table."""
    user = account_of(request)
    series = get_object_or_404(Series.objects.played_by(user.pk), pk=table_id)
    if (opponent := overview.opponent_account(series, user)) is None:
        raise Http404
    REQUESTS.spend(user.pk)
    try:
        return JsonResponse({"message": _as_text(_ask(user, opponent))})
    except RefusedError as refusal:
        return JsonResponse({"message": _as_text(str(refusal))}, status=400)


def _as_text(message: str) -> str:
    return html.unescape(strip_tags(message))


def _ask(user: User, other: User) -> str:
    agreed = friends.request(user, other)
    return with_names("You and {name} are friends." if agreed else "You asked {name}.", name=other)


def _block(user: User, other: User) -> str:
    friends.block(user, other)
    return with_names("{name} is blocked.", name=other)


def _page(request: HttpRequest, status: int = 200, **extra: str) -> HttpResponse:
    user = account_of(request)
    listed = overview.friends_of(user)
    lists = {
        "asking": overview.asking(user),
        "asked": overview.asked_by(user),
        "blocked": overview.blocked_by(user),
    }
    known = {friend.user for friend in listed}.union(*lists.values())
    met = [other for other in overview.recent_opponents(user) if other not in known]
    context = {"friends": listed, "met": met, **lists, **extra}
    return render(request, "lobby/friends.html", context, status=status)
