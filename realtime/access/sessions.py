"""Whether a socket's session stands for a signed-in, active user."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.contrib import auth
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

from realtime.access.session_store import SessionStore
from realtime.bus import tell_users

CHECK_SESSIONS = "sessions.check"


class Credentials(NamedTuple):
    """The session and user that a socket was admitted with."""

    user_id: int
    session_key: str
    password: str
    """The hash. Changing the password ends every session that began before."""


def session_ended(user_id: int) -> None:
    """Have this user's sockets checked now."""
    tell_users([user_id], CHECK_SESSIONS)


def end_sockets_if_over(session: SessionStore) -> None:
    """However a request ends its session, by signing out or in as another, its sockets end."""
    key, data = session.as_it_came()
    if auth.SESSION_KEY in data and session.session_key != key:
        session_ended(int(data[auth.SESSION_KEY]))


def admit(cookies: Mapping[str, str]) -> tuple[str, Credentials | None]:
    """The key of this browser's session, and the credentials of its active user, if it has one."""
    request = HttpRequest()
    request.session = SessionStore(cookies)
    user, key = auth.get_user(request), request.session.session_key or ""
    return key, Credentials(user.pk, key, user.password) if user.is_authenticated else None


def is_banned(session_key: str) -> bool:
    """Whether this session's user has been switched off by staff."""
    user_id = db.SessionStore(session_key).get(auth.SESSION_KEY)
    banned = auth.get_user_model().objects.filter(is_active=False)
    return user_id is not None and banned.filter(pk=user_id).exists()


def lapsed(batch: Collection[Credentials]) -> set[Credentials]:
    """Those that no longer stand for a signed-in, active user."""
    sessions = Session.objects.filter(
        pk__in=[each.session_key for each in batch], expire_date__gt=timezone.now()
    )
    users = auth.get_user_model().objects.filter(
        pk__in=[each.user_id for each in batch], is_active=True
    )
    keys = set(sessions.values_list("pk", flat=True))
    passwords = dict(users.values_list("pk", "password"))
    return {
        each
        for each in batch
        if each.session_key not in keys or passwords.get(each.user_id) != each.password
    }
