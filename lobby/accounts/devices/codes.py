"""Short codes that sign a player in on another device."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils import timezone

from lobby import limits, notifications
from lobby.accounts.devices import players
from lobby.accounts.devices.kinds import kind_of
from lobby.codes import find_codes, make_code
from lobby.models import SignInCode, User
from lobby.models.devices import CODE_LIFE

LENGTH = 8
"""484 times as many as an invite's, under the same limit on guesses."""


def issue(user: User, life: timedelta = CODE_LIFE) -> SignInCode:
    while True:
        try:
            with transaction.atomic():
                return user.sign_in_codes.create(
                    code=make_code(LENGTH),
                    auth_hash=user.get_session_auth_hash(),
                    expires_at=timezone.now() + life,
                )
        except IntegrityError:
            continue


def look_up(request: HttpRequest, typed: str) -> SignInCode | None:
    """The code in `typed`, which may no longer work. Raises `TooManyError`."""
    known = SignInCode.objects.filter(purpose=SignInCode.Purpose.PLAYER).select_related("user")
    for code in find_codes(typed, LENGTH):
        # Counted before it is tried, so that guesses made all at once gain nothing.
        limits.WRONG_CODES.spend(limits.address(request))
        if found := known.filter(code=code).first():
            limits.WRONG_CODES.refund(limits.address(request))
            return found
    return None


@transaction.atomic  # It is spent only if the sign-in works.
def use(request: HttpRequest, code: SignInCode) -> bool:
    """Whoever was playing here stays on the device, if they would after a switch."""
    if not (code.user and code.works and code.spend(on=kind_of(request))):
        return False
    players.switch_to(request, code.user)
    notifications.tell(code.user_id)
    return True
