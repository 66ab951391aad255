"""Finding and ending `Device` rows."""

from collections.abc import Collection, Mapping
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from lobby.accounts.devices import cookie, languages, old_cookies
from lobby.models import Device, SignInCode, User
from realtime.access import sessions
from realtime.access.session_store import session_of

# In a request's META, tokens that its cookie lacks: from the bare address, and of 0.2.0's players.
BROUGHT, ADOPTED = "speed.brought_tokens", "speed.adopted_tokens"


def on_this_device(request: HttpRequest) -> list[Device]:
    """The latest first."""
    if ADOPTED not in request.META:
        request.META[ADOPTED] = [row.token for row in _adopt(request) if row]
    tokens = [
        *request.META.get(BROUGHT, ()),
        *cookie.tokens(request.COOKIES),
        *request.META[ADOPTED],
    ]
    rows = Device.objects.filter(token__in=tokens).select_related("user") if tokens else []
    return sorted(rows, key=lambda row: tokens.index(row.token))


def playing_here(request: HttpRequest) -> Device | None:
    key = request.session.session_key
    return next((row for row in on_this_device(request) if key and row.session_key == key), None)


def _adopt(request: HttpRequest) -> list[Device | None]:
    """Rows for the players whom other cookies name."""
    key, data = session_of(request).as_it_came()
    playing = None
    if SESSION_KEY in data and cookie.mark_in(request.COOKIES) != cookie.mark_of(key):
        playing = Device.objects.filter(session_key=key).first()
        if not playing and (user := User.objects.filter(pk=data[SESSION_KEY]).first()):
            old_cookies.keep_choices(user, languages.chosen_here(request), data)
            fields = {"session_key": key, "auth_hash": data.get(HASH_SESSION_KEY, "")}
            playing = old_cookies.row_for(request, key, user=user, **fields)
    return [playing, old_cookies.set_aside(request)]


def find_session(cookies: Mapping[str, str]) -> str:
    """The key of this browser's session, for when `sessionid` is not it."""
    if tokens := cookie.tokens(cookies):
        rows = Device.objects.filter(_is_signed_in(), token__in=tokens).order_by("seen_at")
        if key := rows.values_list("session_key", flat=True).last():
            return key
    return old_cookies.spare_session_key(cookies)


def of_player(user: User) -> list[Device]:
    """Where they are signed in, or a tap away from it. The latest first."""
    rows = user.devices.annotate(is_signed_in=_is_signed_in()).order_by("-seen_at")
    return [row for row in rows if row.can_switch_to or (row.is_signed_in and row.is_valid)]


def end_session(row: Device) -> None:
    if not row.session_key:
        return
    if Session.objects.filter(pk=row.session_key).delete()[0]:
        sessions.session_ended(row.user_id)
    # Or every later switch would end it again.
    Device.objects.filter(pk=row.pk, session_key=row.session_key).update(session_key="")


@transaction.atomic
def sign_out(row: Device) -> None:
    """With the player's unused codes, which would let that device straight back in.

    A child's card stays, since only a leader can print another.
    """
    end_session(row)
    unused = SignInCode.objects.filter(user=row.user_id, used_at=None)
    unused.exclude(purpose=SignInCode.Purpose.CARD).delete()
    Device.objects.filter(pk=row.pk).delete()


def sign_out_everywhere(user: User) -> None:
    for row in user.devices.all():
        sign_out(row)


def end_sessions_without_rows(users: Collection[User]) -> None:
    """Those unused since 0.2.0. Only their data says whose they are, so this reads them all."""
    wanted = {str(user.pk) for user in users}
    unlisted = Session.objects.filter(~Exists(Device.objects.filter(session_key=OuterRef("pk"))))
    keys = [
        each.pk for each in unlisted.iterator() if each.get_decoded().get(SESSION_KEY) in wanted
    ]
    Session.objects.filter(pk__in=keys).delete()


def clear_expired() -> None:
    now = timezone.now()
    cookie_life = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Device.objects.filter(~_is_signed_in(), seen_at__lt=now - cookie_life).delete()
    SignInCode.objects.filter(expires_at__lt=now).delete()


def _is_signed_in() -> Exists:
    live: QuerySet[Session] = Session.objects.filter(expire_date__gt=timezone.now())
    return Exists(live.filter(pk=OuterRef("session_key")))
