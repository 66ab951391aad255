"""Finding and changing players' names. What a name may be is in `lobby.names.rules`."""

from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from games.series import aliases
from lobby import notifications
from lobby.accounts import extensions
from lobby.invites import waiting_room
from lobby.models import User
from lobby.moderation import blocks
from lobby.names.generated import with_number
from lobby.names.spelling import plain, skeleton, tidy

MAX_TYPED_LENGTH = 200


def find_account(typed: str) -> User | None:
    """The active account with this name, whatever its case, accents and spaces."""
    found = _accounts_with(typed, "username", "skeleton")
    return next((each for each in found if each.is_active and not each.is_simulated), None)


def accounts_signing_in_as(typed: str) -> list[User]:
    """The account with this name, then any that staff renamed from it. Includes banned ones."""
    return [
        *_accounts_with(typed, "username", "skeleton"),
        *_accounts_with(typed, "replaced_name", "replaced_skeleton"),
    ]


def save_with_name(user: User, name: str, *, only_name: bool = False, replaced: str = "") -> None:
    """Raises `ValidationError` if someone has taken the name since it was checked."""
    user.username, user.replaced_name = tidy(name), replaced
    try:
        with transaction.atomic():
            user.save(update_fields=["username", "replaced_name"] if only_name else None)
    except IntegrityError:
        user.check_name(name)
        raise


def replace_name(player: User) -> None:
    """Give `player` a neutral name in place of a reported one."""
    replaced = player.replaced_name or str(player)  # They may not have seen the last change yet.
    if player.nickname:
        player.nickname, player.replaced_name = "", replaced
        player.save(update_fields=["nickname", "replaced_name"])
    else:
        _rename(player, replaced)
    notifications.tell(player.pk, *waiting_room.everyone_shown(player.pk))


@transaction.atomic
def replace_alias(player: User, alias: str) -> str:
    """Replace `alias` with a neutral name wherever `player` is known by it. Returns that name."""
    new = _neutral_name()
    aliases.replace(player.pk, alias, new)
    blocks.replace_alias(player, alias, new)
    for extension in extensions.registered:
        extension.replace_alias(player, alias, new)
    return new


def _accounts_with(typed: str, field: str, key: str) -> list[User]:
    wanted = plain(typed) if len(typed) <= MAX_TYPED_LENGTH else ""
    if not (wanted and wanted.isprintable()):
        return []
    alike = User.objects.filter(is_guest=False, **{key: skeleton(typed)})
    # Lian and Ilan have one skeleton, but whoever types one does not mean the other.
    return [account for account in alike if plain(getattr(account, field)) == wanted]


def _rename(player: User, replaced: str) -> None:
    while True:
        with suppress(ValidationError):  # It is taken.
            save_with_name(player, _neutral_name(), only_name=True, replaced=replaced)
            return


def _neutral_name() -> str:
    """Koala is the same in all the site's languages, and the player's own is not known."""
    return with_number("Koala", digits=6)
