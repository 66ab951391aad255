"""An invite's address: the host's waiting room, or the Join page, or why it leads nowhere."""

from http import HTTPStatus

import segno
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games.models import LEVELS
from games.table.state import Level
from lobby import guests, invites, levels, presence, tables
from lobby.addresses import reachable_origin
from lobby.codes import clean_code, find_invite_code
from lobby.forms import StartForm
from lobby.invites import Obstacle
from lobby.limits import Limit, address
from lobby.models import Invite, User
from lobby.refusals import RefusedError

WRONG_CODES = Limit("wrong invite codes", most=100, minutes=10)
"""Room for a class's typos. At this pace, guessing one of 100 open invites takes 11 weeks."""


@require_safe
def find(request: HttpRequest) -> HttpResponse:
    """Where the front page's code box leads. A whole link pasted into it works too."""
    found = _look_up(request, find_invite_code(request.GET.get("code", "")))
    return redirect(found) if found else _unknown(request)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def invite(request: HttpRequest, code: str) -> HttpResponse:
    found = _look_up(request, code)
    if found is None:
        return _unknown(request)
    if request.method == "POST" and not invites.obstacle(found, request.user):
        found = _accept(request, found, guests.player_for(request))
        if found.is_open and request.user == found.host:
            messages.info(request, "This is your own invite. Your friend opens it on their phone.")
    if found.series_id and _is_player(request, found):
        return redirect("table", found.series_id)
    if obstacle := invites.obstacle(found, request.user):
        barred = obstacle in (Obstacle.SIGN_IN, Obstacle.NOT_FOR_YOU)
        status = HTTPStatus.FORBIDDEN if barred else HTTPStatus.GONE
        context = {"invite": found, "obstacle": obstacle}
        return render(request, "lobby/invite_gone.html", context, status=status)
    origin = reachable_origin(request)
    link = origin + found.get_absolute_url()
    if request.user != found.host:
        return render(request, "lobby/invite_join.html", {"invite": found, "origin": origin})
    return _waiting_room(request, found, link)


@require_POST
def seat_bot(request: HttpRequest, code: str) -> HttpResponse:
    found = _look_up(request, code)
    if found is None or request.user != found.host:
        return _unknown(request)
    form = StartForm(request.POST)
    if not form.is_valid():
        messages.error(request, form.problem)
        return redirect(found)
    levels.remember(request, form.cleaned_data["level"])
    found = _accept(request, found, levels.preferred(request))
    return redirect("table", found.series_id) if found.series_id else redirect(found)


@require_POST
def cancel(request: HttpRequest, code: str) -> HttpResponse:
    found, user = _look_up(request, code), request.user
    if not (found and isinstance(user, User) and user.pk in (found.host_id, found.invitee_id)):
        return _unknown(request)
    invites.cancel(found, user)
    # Too late if someone has just joined: they are waiting at the table.
    return redirect(found if found.series_id else "lobby")


def _waiting_room(request: HttpRequest, found: Invite, link: str) -> HttpResponse:
    context = {
        "invite": found,
        "link": link,
        "qr": segno.make_qr(link, error="m").svg_inline(light="#fff", omitsize=True),
        "levels": LEVELS,
        "level": levels.preferred(request),
    }
    if friend_id := found.invitee_id:
        context["friend_is"] = presence.statuses([friend_id])[friend_id].name
    return render(request, "lobby/invite_host.html", context)


def _accept(request: HttpRequest, found: Invite, player: User | Level) -> Invite:
    try:
        tables.check_room(request.user.pk)
    except RefusedError as refusal:
        messages.error(request, str(refusal))
        return found
    return invites.accept(found, player)


def _is_player(request: HttpRequest, found: Invite) -> bool:
    return request.user.pk is not None and request.user.pk in (found.host_id, found.accepted_by_id)


def _look_up(request: HttpRequest, code: str) -> Invite | None:
    found = Invite.objects.select_related("host", "invitee").filter(code=clean_code(code)).first()
    if found is None:
        WRONG_CODES.spend(address(request))
    elif not _is_player(request, found) and found.kind == Invite.Kind.LINK:
        WRONG_CODES.check(address(request))  # Or a guesser could tell the right code from the rest.
    return found


def _unknown(request: HttpRequest) -> HttpResponse:
    return render(request, "lobby/invite_gone.html", status=HTTPStatus.NOT_FOUND)
