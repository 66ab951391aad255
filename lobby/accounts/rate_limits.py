"""Rate limits for accounts. A whole class may share an address, so it gets the loose ones."""

from contextlib import AbstractContextManager

from django.http import HttpRequest

from lobby.limits import Limit, address, browser, guess
from lobby.names.spelling import skeleton

GUESTS = Limit("guests", most=250, minutes=30)
SIGN_UPS = Limit("sign-ups", most=100, minutes=30)
RENAMES = Limit("renames", most=10, minutes=60)
SIGN_IN_CODES = Limit("sign-in codes", most=20, minutes=10)
MOVES = Limit("moves to the .local name", most=100, minutes=10)
OWN_PASSWORD = Limit("wrong passwords on account pages", most=8, minutes=10)
WRONG_LINKS = Limit("wrong reset links", most=100, minutes=10)
EMAILS_BY_BROWSER = Limit("reset emails by browser", most=10, minutes=60)
EMAILS_BY_ADDRESS = Limit("reset emails by address", most=100, minutes=60)
EMAILS_TO_INBOX = Limit("reset emails to an inbox", most=5, minutes=60)


def guessing(secret: str, request: HttpRequest, name: str) -> AbstractContextManager[None]:
    """One try at the `secret` of the account called `name`.

    A browser runs out before the name does, and a name before the address, so a child who
    guesses at a classmate's password does not even lock that classmate out.
    """
    name, device, place = skeleton(name), browser(request), address(request)
    return guess(
        {
            Limit(f"{secret} by browser and name", most=8, minutes=10): (device, name),
            Limit(f"{secret} by address and name", most=20, minutes=10): (place, name),
            Limit(f"{secret} by browser", most=40, minutes=10): device,
            Limit(f"{secret} by name", most=200, minutes=10): name,
            Limit(f"{secret} by address", most=500, minutes=10): place,
        }
    )
