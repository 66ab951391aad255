"""Welcome links: making, finding and revoking them."""

import re
from datetime import timedelta

from django.core import signing
from django.utils import timezone

from lobby.models import WelcomeLink
from lobby.models.welcome import WELCOME_LIFE

FRESH_FOR = timedelta(days=1)


def make_link() -> WelcomeLink:
    # Rows are kept for an extra week, because a revoked one also ends 0.2.0's signed links.
    WelcomeLink.objects.filter(expires_at__lt=timezone.now() - WELCOME_LIFE).delete()
    link: WelcomeLink = WelcomeLink.objects.create()
    return link


def fresh_link() -> WelcomeLink:
    """Reuses a link from the last day, so that restarts do not pile them up."""
    fresh = WelcomeLink.objects.working().filter(created_at__gt=timezone.now() - FRESH_FOR)
    return fresh.last() or make_link()


def works(token: str) -> bool:
    if token.isalnum():
        return WelcomeLink.objects.working().filter(token=token).exists()
    # 0.2.0 signed its links and kept no rows, so revoking any link ends all of those.
    try:
        signing.TimestampSigner(salt="welcome link", sep=".").unsign(token, WELCOME_LIFE)
    except signing.BadSignature:
        return False
    return not WelcomeLink.objects.any_revoked()


def find_path(text: str) -> str | None:
    found = re.search(r"/accounts/welcome/([\w.-]+)/", text)
    return found[0] if found else None
