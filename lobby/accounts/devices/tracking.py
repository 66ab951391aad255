"""Keeps a browser's rows and device cookie in step with its session, whatever changed that."""

from contextlib import suppress
from datetime import timedelta

from django.contrib import auth
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from lobby.accounts.devices import cookie, languages, old_cookies, players, rows
from lobby.accounts.devices.kinds import kind_of
from lobby.models import Device, User
from realtime.access.session_store import RENEW_WITHIN_S, session_of
from realtime.db import query_timeout

SEEN_EVERY = timedelta(hours=1)
REMEMBER = "remember"
"""The field of any form that signs an account in."""


def bring_back_only_guest(request: HttpRequest) -> None:
    """When a session has just ended, and one other player is left, there is nobody to ask about."""
    session = session_of(request)
    left = session.as_it_came()[1].get(auth.SESSION_KEY)
    has_ended = left or old_cookies.names_in(request.COOKIES)
    if has_ended and request.user.is_anonymous and not players.has_banned_player(request):
        match players.players(request):
            case [only] if only.user.is_guest and str(only.user.pk) != left:
                players.switch_to(request, only.user)


def keep_in_step(request: HttpRequest, response: HttpResponse, *, renew: bool) -> None:
    """Call once the session is saved, and so has its key."""
    session, user = session_of(request), request.user
    key = (session.session_key or "") if user.is_authenticated else ""
    came_key, came_with = session.as_it_came()
    if (session.session_key or "") != came_key or rows.BROUGHT in request.META:
        _update(request, response, key, has_changed=True)
        if isinstance(user, User) and str(user.pk) != came_with.get(auth.SESSION_KEY):
            languages.follow(request, response, user)
    elif (
        renew
        or cookie.mark_in(request.COOKIES) != cookie.mark_of(key)
        or old_cookies.names_in(request.COOKIES)
    ):
        # If the database is locked or full, the next page tries again.
        with suppress(Error), query_timeout.at_most(RENEW_WITHIN_S):
            _update(request, response, key, has_changed=False)


def _update(request: HttpRequest, response: HttpResponse, key: str, *, has_changed: bool) -> None:
    here, now = rows.on_this_device(request), timezone.now()
    if isinstance(request.user, User):
        current = _row_for(request, request.user, key, here)
        here = [current, *(row for row in here if row != current)]
    if has_changed:  # Any other request may have left before another tab switched.
        here = [row for row in here if (key and row.session_key == key) or _end_session(row)]
    if stale := [row.pk for row in here if has_changed or now - row.seen_at > SEEN_EVERY]:
        Device.objects.filter(pk__in=stale).update(seen_at=now)
    # A look at a site with the wrong database, or an old backup, must not lose anyone.
    unknown = [] if has_changed else cookie.own_tokens(request.COOKIES)
    cookie.write(request, response, key, dict.fromkeys([*(row.token for row in here), *unknown]))
    old_cookies.delete(request, response)


def _row_for(request: HttpRequest, user: User, key: str, here: list[Device]) -> Device:
    """An account that was not remembered gets a new token."""
    own = (row for row in here if row.user == user)
    row = next((row for row in own if row.session_key == key or row.can_switch_to), None)
    if row is None:
        auth_hash = request.session[auth.HASH_SESSION_KEY]
        row = user.devices.create(session_key=key, auth_hash=auth_hash, kind=kind_of(request))
    elif row.session_key != key:
        rows.end_session(row)  # After a double tap, there are two.
        row.session_key = key
        Device.objects.filter(pk=row.pk).update(session_key=key)
    asks = request.POST.get(REMEMBER, "").strip().lower() in ("on", "true", "yes", "1")
    if asks and not (user.is_guest or user.has_powers):
        Device.objects.filter(pk=row.pk).update(is_remembered=True)
    return row


def _end_session(row: Device) -> bool:
    """End a session that is no longer the browser's. Says whether its row stays."""
    rows.end_session(row)
    # A banned player's row bars the browser, and gives a guest back after an unban.
    if not (stays := row.can_switch_to or not row.user.is_active):
        row.delete()
    return stays
