"""Looking codes up, with a limit on wrong guesses."""

from django.http import HttpRequest

from lobby import other_codes
from lobby.codes import find_codes
from lobby.limits import WRONG_CODES, address
from lobby.models import Invite


def look_up_other(request: HttpRequest, pasted: str) -> str | None:
    """Where the code in `pasted` leads, if it is not an invite's. Raises `TooManyError`."""
    for wrong_so_far, code in enumerate(find_codes(pasted)):
        if path := other_codes.path_for(code):
            for _ in range(wrong_so_far):
                WRONG_CODES.spend(address(request))
            WRONG_CODES.check(address(request))
            return path
        if Invite.objects.open().filter(code=code).exists():
            break
    return None


def look_up(request: HttpRequest, pasted: str) -> Invite | None:
    """The invite whose code is in `pasted`. Raises `TooManyError`.

    Every wrong code that is tried counts, even beside a right one, which a guesser could supply.
    """
    codes, ended = find_codes(pasted), None
    if not codes:
        WRONG_CODES.spend(address(request))
    for code in codes:
        found = (
            Invite.objects.select_related("host", "invitee", "accepted_by")
            .filter(code=code)
            .first()
        )
        if found is None:
            WRONG_CODES.spend(address(request))
            continue
        is_player = found.has_player(request.user.pk)
        if found.kind == Invite.Kind.LINK and not is_player:
            # Refuse a right code too once the limit is hit, or guessing could go on.
            WRONG_CODES.check(address(request))
        if found.is_open or (is_player and found.is_joined):
            return found
        ended = ended or found  # A pasted chat may hold yesterday's code before today's.
    return ended
