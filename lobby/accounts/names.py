"""Finding and changing players' names. What a name may be is in `lobby.names.rules`."""

from django.db import IntegrityError, transaction
from django.utils.crypto import get_random_string

from lobby.models import User
from lobby.names.spelling import plain, skeleton, tidy

MAX_TYPED_LENGTH = 200
NAME_DIGITS = "1234579"
"""Without 0, 6 and 8, which are in the numbers that have a rude or hateful meaning."""


def find_account(typed: str) -> User | None:
    """The active account with this name, whatever its case, accents and spaces."""
    found = _accounts_with(typed, "username", "skeleton")
    return next((each for each in found if each.is_active and not each.is_simulated), None)


def accounts_signing_in_as(typed: str) -> list[User]:
    """The one that has this name, and then any that staff took it from. Banned ones too."""
    return [
        *_accounts_with(typed, "username", "skeleton"),
        *_accounts_with(typed, "replaced_name", "replaced_skeleton"),
    ]


def with_number(name: str, digits: int) -> str:
    return f"{name} {get_random_string(digits, NAME_DIGITS)}"


def save_with_name(user: User, name: str, *, only_name: bool = False, replaced: str = "") -> None:
    """Raises `ValidationError` if someone has taken the name since it was checked."""
    user.username, user.replaced_name = tidy(name), replaced
    try:
        with transaction.atomic():
            user.save(update_fields=["username", "replaced_name"] if only_name else None)
    except IntegrityError:
        user.check_name(name)
        raise


def _accounts_with(typed: str, field: str, key: str) -> list[User]:
    wanted = plain(typed) if len(typed) <= MAX_TYPED_LENGTH else ""
    if not (wanted and wanted.isprintable()):
        return []
    alike = User.objects.filter(is_guest=False, **{key: skeleton(typed)})
    # Lian and Ilan cannot both sign up, but whoever types one does not mean the other.
    return [account for account in alike if plain(getattr(account, field)) == wanted]
