"""Finding and changing players' names. What a name may be is in `accounts.name_rules`."""

from django.db import IntegrityError, transaction
from django.utils.crypto import get_random_string

from lobby.accounts.spelling import plain, skeleton, tidy
from lobby.models import User

MAX_TYPED_LENGTH = 200
NAME_DIGITS = "1234579"
"""Without 0, 6 and 8, which are in the numbers that have a rude or hateful meaning."""


def find_account(typed: str) -> User | None:
    """The active account with this name, whatever its case, accents and spaces."""
    account = find_any_account(typed)
    return account if account and account.is_active and not account.is_simulated else None


def find_any_account(typed: str) -> User | None:
    """Like `find_account`, but also one that is simulated, or that staff have switched off."""
    if len(typed) > MAX_TYPED_LENGTH or not plain(typed).isprintable():
        return None
    account = User.objects.filter(is_guest=False, skeleton=skeleton(typed)).first()
    # Lian and Ilan cannot both sign up, but whoever types one does not mean the other.
    return account if account and plain(account.username) == plain(typed) else None


def with_number(name: str, digits: int) -> str:
    return f"{name} {get_random_string(digits, NAME_DIGITS)}"


def save_with_name(user: User, name: str, *, only_name: bool = False) -> None:
    """Raises `ValidationError` if someone has taken the name since it was checked."""
    user.username = tidy(name)
    try:
        with transaction.atomic():
            user.save(update_fields=["username"] if only_name else None)
    except IntegrityError:
        user.check_name(name)
        raise
