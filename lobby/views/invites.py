"""An invite's address: the host's waiting room, or the Join page, or why it leads nowhere."""

import re
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games import wording
from games.models import LEVELS, Series
from games.table.terms import Level
from lobby import other_codes
from lobby.accounts import guests
from lobby.accounts.access import private_site, welcome_links
from lobby.accounts.access.barriers import BarredError, Barrier
from lobby.accounts.devices import codes
from lobby.codes import find_codes, qr
from lobby.codes.addresses import reachable_origin
from lobby.errors import RefusedError
from lobby.friends import presence
from lobby.invites import anyone, challenges, invites, levels, notes, tables, waiting_room
from lobby.invites.forms import StartForm
from lobby.invites.invites import Obstacle
from lobby.models import Invite, User
from lobby.models.friends import LINK_LENGTH
from lobby.views import starting
from lobby.views.lookup import look_up, look_up_other
from realtime.access.privacy import is_private


@require_safe
def find(request: HttpRequest, rest: str = "") -> HttpResponse:
    """Where the code box leads, and a link with `rest` of a message stuck to it."""
    if welcome_path := welcome_links.find_path(request.GET.get("code", "")):
        return redirect(welcome_path)
    pasted = f"/i/{rest}" if rest else request.GET.get("code", "")
    if re.search("(?i)/f/|%2Ff%2F", pasted) and (linked := find_codes(pasted, LINK_LENGTH)):
        return redirect("friend_link", linked[0])
    if path := next(filter(None, map(other_codes.path_for, find_codes(pasted, LINK_LENGTH))), None):
        return redirect(path)
    is_sign_in = codes.could_be_in(pasted)
    # A sign-in code with a space in an odd place holds what could be an invite's.
    may_be_invite = bool(find_codes(pasted)) or not is_sign_in
    if may_be_invite and (found := look_up_other(request, pasted) or look_up(request, pasted)):
        return redirect(found)
    if is_sign_in and not re.search("(?i)/[girj]/", pasted):
        return redirect(reverse("account_use_code", query={"code": pasted}))
    return _unknown(request)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def invite(request: HttpRequest, code: str) -> HttpResponse:
    found = _look_up(request, code)
    if found is None:
        return _unknown(request)
    is_usable = not invites.obstacle(found, request.user)
    if is_usable and request.user != found.host:
        private_site.let_in(request, found.code)
        if not private_site.is_allowed_in(request):
            raise BarredError(Barrier.NOT_INVITED)
    if is_usable and request.method == "POST":
        found = _accept(request, found, guests.player_for(request))
        if found.is_open and request.user == found.host:
            messages.info(
                request, _("This is your own invite. Your friend opens it on their phone.")
            )
    if found.series_id and isinstance(user := request.user, User) and found.has_player(user.pk):
        return _once_joined(request, found, user)
    if newer := challenges.replacement(found, request.user.pk):
        return redirect(newer)
    if obstacle := invites.obstacle(found, request.user):
        return _gone(request, found, obstacle)
    if request.user != found.host:
        crossed = request.user.pk and invites.crossed_table(found, request.user.pk)
        return render(
            request, "lobby/invite_join.html", _page(request, found) | {"crossed": crossed}
        )
    return _waiting_room(request, found)


@require_POST
def seat_bot(request: HttpRequest, code: str) -> HttpResponse:
    found = _look_up(request, code)
    if found is None or request.user != found.host:
        return _unknown(request)
    if found.kind == Invite.Kind.OPEN and found.is_open:
        return starting.bot_meanwhile(request, place=found)
    form = StartForm(request.POST)
    if not form.is_valid():
        messages.error(request, form.problem)
        return redirect(found)
    levels.remember(request, form.cleaned_data["level"])
    found = _accept(request, found, levels.preferred(request))
    return redirect("table", found.series_id) if found.series_id else redirect(found)


@require_POST
def even_up(request: HttpRequest, code: str) -> HttpResponse:
    """The handicap is posted, so that it is the one that the page showed."""
    found, user = _look_up(request, code), request.user
    if not (found and isinstance(user, User) and user in (found.host, found.invitee)):
        return _unknown(request)
    form = StartForm(request.POST)
    try:
        if not form.is_valid():
            raise RefusedError(form.problem)
        return redirect(challenges.counter(found, user, form.options.handicap))
    except RefusedError as refusal:
        messages.error(request, str(refusal))
        return redirect(found)


@require_POST
def cancel(request: HttpRequest, code: str) -> HttpResponse:
    found, user = _look_up(request, code), request.user
    if not (found and isinstance(user, User)):
        return _unknown(request)
    if not found.has_player(user.pk) and user != found.invitee:
        return _unknown(request)
    if notes.dismiss(found, user):
        return redirect("lobby")
    if found.series_id:
        # Too late if someone has just joined: they are waiting at the table.
        return redirect("lobby" if waiting_room.call_off(found) else found)
    invites.cancel(found, user)
    return redirect("lobby")


def _page(request: HttpRequest, found: Invite) -> dict[str, Any]:
    """What all of an invite's pages show, with the link's preview."""
    origin = reachable_origin(request)
    return {
        "invite": found,
        "origin": origin,
        "link": origin + found.get_absolute_url(),
        # A chat service fetches the preview, keeps it, and shows it wherever the link is sent on.
        "names_host": found.kind == Invite.Kind.LINK and not is_private(request),
        "besides": found.code,
    }


def _once_joined(request: HttpRequest, found: Invite, user: User) -> HttpResponse:
    """Redirect to the table, or offer a new one if it closed from idleness."""
    idle = waiting_room.idle_table(found)
    if idle is None:
        if not Series.objects.filter(pk=str(found.series_id)).exists():
            return _gone(request, found, Obstacle.EXPIRED)  # Never played at, and cleared away.
        return redirect("table", found.series_id)
    played = idle.matches.exists()
    if obstacle := waiting_room.obstacle(found):
        return redirect(idle) if played else _gone(request, found, obstacle)
    if request.method == "POST":
        if not _is_under_table_limit(request):
            return redirect(found)
        if table := waiting_room.reopen(found):
            return redirect(table)
        found.refresh_from_db()  # The other player was quicker.
        return redirect("table", found.series_id)
    context = _page(request, found) | {
        "joined": waiting_room.as_seen_by(found, user),
        "played": played,
    }
    return render(request, "lobby/invite_joined.html", context)


def _gone(request: HttpRequest, found: Invite, obstacle: Obstacle) -> HttpResponse:
    barred = obstacle in (Obstacle.SIGN_IN, Obstacle.NOT_FOR_YOU, Obstacle.SHELTERED)
    status = HTTPStatus.FORBIDDEN if barred else HTTPStatus.GONE
    context = _page(request, found) | {"obstacle": obstacle, "names_host": False}
    if isinstance(user := request.user, User) and user == found.invitee:
        context["was_missed"] = notes.missed_by(user).contains(found)
    return render(request, "lobby/invite_gone.html", context, status=status)


def _waiting_room(request: HttpRequest, found: Invite) -> HttpResponse:
    context = _page(request, found)
    context |= {"levels": LEVELS, "level": levels.preferred(request)}
    if found.kind == Invite.Kind.OPEN:
        return _queue(request, found, context)
    if found.invitee_id is None:
        context["qr"] = qr.as_svg(context["link"])
    elif challenges.know_each_other(found.host_id, found.invitee_id):  # Nobody else may know.
        context["friend_is"] = presence.statuses([found.invitee_id])[found.invitee_id].name
    return render(request, "lobby/invite_host.html", context)


def _queue(request: HttpRequest, place: Invite, context: dict[str, Any]) -> HttpResponse:
    anyone.note_seen(place)
    has_company = anyone.has_company(place.host)
    # Nobody is told when company leaves. It never lasts long, so the page asks until it ends.
    asks_again = has_company and "X-Live" in request.headers
    status = HTTPStatus.ACCEPTED if asks_again else HTTPStatus.OK
    context |= {"has_company": has_company, "terms": wording.from_seat(anyone.terms_of(place))}
    return render(request, "lobby/invite_queue.html", context, status=status)


def _accept(request: HttpRequest, found: Invite, player: User | Level) -> Invite:
    return invites.accept(found, player) if _is_under_table_limit(request) else found


def _is_under_table_limit(request: HttpRequest) -> bool:
    try:
        tables.check_limit(request.user.pk)
    except RefusedError as refusal:
        messages.error(request, str(refusal))
        return False
    return True


def _look_up(request: HttpRequest, code: str) -> Invite | None:
    return look_up(request, f"/i/{code}")


def _unknown(request: HttpRequest) -> HttpResponse:
    return render(request, "lobby/invite_gone.html", status=HTTPStatus.NOT_FOUND)
