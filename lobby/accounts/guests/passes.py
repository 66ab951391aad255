"""Signed passes that sign a guest in at the server's other host name, which has no cookie."""

from datetime import timedelta
from uuid import UUID

from django.core import signing
from django.utils import timezone

from lobby.models import User

LIFE = timedelta(minutes=10)


def issue(guest: User, table_id: UUID) -> str:
    return signing.dumps([guest.pk, _last_login(guest)], salt=_salt(table_id))


def holder(token: str, table_id: UUID) -> User | None:
    """The guest whose pass this is, if it is still valid. Does not use it up."""
    try:
        guest_id, last_login = signing.loads(token, salt=_salt(table_id), max_age=LIFE)
    except signing.BadSignature:
        return None
    guest = User.objects.filter(pk=guest_id, is_guest=True, is_active=True).first()
    return guest if guest and _last_login(guest) == last_login else None


def redeem(token: str, table_id: UUID) -> User | None:
    """Like `holder`, but spends the pass, and every other that the guest has."""
    if (guest := holder(token, table_id)) is None:
        return None
    # If two requests bring the same pass at once, only one finds the row unchanged.
    unchanged = User.objects.filter(pk=guest.pk, last_login=guest.last_login)
    return guest if unchanged.update(last_login=timezone.now()) else None


def _salt(table_id: UUID) -> str:
    return f"guest pass to {table_id}"


def _last_login(guest: User) -> str:
    return str(guest.last_login and guest.last_login.timestamp())
