"""Whether the guest who is playing is the person who now signs up or in."""

from django.http import HttpRequest

from lobby.accounts import extensions
from lobby.accounts.guests import belongings, guest_of
from lobby.models import User

ANSWER, KEEP, LEAVE = "guest_games", "keep", "leave"


def answer(request: HttpRequest) -> str:
    """What the form says to do with the guest's games: `KEEP`, `LEAVE` or empty."""
    said = request.POST.get(ANSWER, "").strip().lower()
    return said if said in (KEEP, LEAVE) else ""


def name_to_ask_by(request: HttpRequest) -> str:
    """The guest's name, as they have seen it. Empty if they have nothing to lose."""
    if not ((guest := guest_of(request)) and belongings.has_any(guest)):
        return ""
    aliases = (extension.last_alias(guest) for extension in extensions.registered)
    return guest.nickname or next(filter(None, aliases), guest.username)


def signing_up(request: HttpRequest) -> User | None:
    """The guest who becomes the new account. Its form insists on an answer, if one is needed."""
    return None if answer(request) == LEAVE else guest_of(request)


def signing_in(request: HttpRequest) -> User | None:
    """The guest to merge into the account. Unless it says so, only one who is nobody yet."""
    guest, said = guest_of(request), answer(request)
    if guest is None or said:
        return guest if said == KEEP else None
    return None if guest.nickname or guest.animal or belongings.has_any(guest) else guest
