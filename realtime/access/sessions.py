"""Whether a socket's session stands for a signed-in, active user."""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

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


def admit(session_key: str) -> Credentials | None:
    """The credentials of the active user whom this session stands for, if there is one."""
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = auth.get_user(request)
    return Credentials(user.pk, session_key, user.password) if user.is_authenticated else None


def is_banned(session_key: str) -> bool:
    """Whether this session's user has been switched off by staff."""
    user_id = SessionStore(session_key).get(auth.SESSION_KEY)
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
