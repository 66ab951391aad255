"""Whether the guest who is playing is the person who now signs up or in."""

from django.http import HttpRequest

from lobby.accounts.devices import players
from lobby.accounts.guests import belongings, guest_of, known_as
from lobby.models import User

ANSWER, KEEP, LEAVE = "guest_games", "keep", "leave"


def answer(request: HttpRequest) -> str:
    """What the form says to do with the guest's games: `KEEP`, `LEAVE` or empty."""
    said = request.POST.get(ANSWER, "").strip().lower()
    return said if said in (KEEP, LEAVE) else ""


def name_to_ask_by(request: HttpRequest) -> str:
    """The guest's name, as they have seen it. Empty if there is nothing to ask."""
    if not ((guest := guest_of(request)) and _is_somebody(guest)):
        return ""
    return known_as(guest)


def needs_answer(request: HttpRequest) -> bool:
    """For a sign-up. Either guess would be wrong for someone, and it cannot be undone."""
    guest = guest_of(request)
    return bool(guest and not answer(request) and belongings.has_any(guest))


def signing_up(request: HttpRequest) -> User | None:
    """The guest who becomes the new account. With no answer, never one who shares the device."""
    guest, said = guest_of(request), answer(request)
    if guest is None or said:
        return guest if said == KEEP else None
    is_shared = "another" in request.GET or len(players.players(request)) > 1
    return None if is_shared and _is_somebody(guest) else guest


def signing_in(request: HttpRequest) -> User | None:
    """The guest to merge into the account. With no answer, only one who is nobody yet."""
    guest, said = guest_of(request), answer(request)
    if guest is None or said:
        return guest if said == KEEP else None
    return None if _is_somebody(guest) else guest


def _is_somebody(guest: User) -> bool:
    return bool(guest.nickname or guest.animal) or belongings.has_any(guest)
