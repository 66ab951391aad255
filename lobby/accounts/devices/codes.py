"""Short codes that sign a player in on another device."""

from collections.abc import Iterable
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
CARD_LENGTH = 12
"""A card lasts, so it has to be too long to guess."""
CARD_LIFE = timedelta(days=3650)

Purpose = SignInCode.Purpose


def issue(user: User, life: timedelta = CODE_LIFE, leader: User | None = None) -> SignInCode:
    while True:
        try:
            with transaction.atomic():
                code = _unsaved(user, LENGTH, life, leader=leader)
                code.save()
                return code
        except IntegrityError:
            continue


def issue_cards(children: Iterable[User], leader: User) -> list[SignInCode]:
    return SignInCode.objects.bulk_create(
        _unsaved(child, CARD_LENGTH, CARD_LIFE, leader=leader, purpose=Purpose.CARD)
        for child in children
    )


def _unsaved(user: User, length: int, life: timedelta, **fields: object) -> SignInCode:
    return SignInCode(
        user=user,
        code=make_code(length),
        auth_hash=user.get_session_auth_hash(),
        expires_at=timezone.now() + life,
        **fields,
    )


def could_be_in(typed: str) -> bool:
    return bool(find_codes(typed, LENGTH) or find_codes(typed, CARD_LENGTH))


def look_up(request: HttpRequest, typed: str) -> SignInCode | None:
    """The code in `typed`, which may no longer work. Raises `TooManyError`."""
    known = SignInCode.objects.select_related("user")
    if card := known.filter(purpose=Purpose.CARD, code__in=find_codes(typed, CARD_LENGTH)).first():
        return card
    for code in find_codes(typed, LENGTH):
        # Counted before it is tried, so that guesses made all at once gain nothing.
        limits.WRONG_CODES.spend(limits.address(request))
        if found := known.filter(purpose=Purpose.PLAYER, code=code).first():
            limits.WRONG_CODES.refund(limits.address(request))
            return found
    return None


@transaction.atomic  # It is spent only if the sign-in works.
def use(request: HttpRequest, code: SignInCode) -> bool:
    """Whoever was playing here stays on the device, if they would after a switch."""
    if not (code.user and code.works and code.spend(on=kind_of(request))):
        return False
    players.switch_to(request, code.user)
    notifications.tell(code.user_id, code.leader_id)
    return True
