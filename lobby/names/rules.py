"""What a name may be. Each refusal says why."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from games.models import BOTS, Series
from games.table.terms import Level
from lobby.names.spelling import APOSTROPHES, DOTS, HYPHENS, JOINERS, plain, script_of, skeleton

MAX_LENGTH = 30
SEPARATORS = " _.\N{TIBETAN MARK INTERSYLLABIC TSHEG}\N{TIBETAN MARK SHAD}\N{ETHIOPIC WORDSPACE}"
PUNCTUATION = SEPARATORS + APOSTROPHES + DOTS + HYPHENS + "\N{HEBREW PUNCTUATION GERSHAYIM}"
ALIKE_SCRIPTS = {"LATIN", "GREEK", "CYRILLIC"}
BOT_NAMES = ["bot", "the bot", "speed bot", *(f"{level} bot" for level in Level)]
STAFF_WORDS = ["admin", "administrator", "moderator", "official", "staff", "support"]
STAFF_NAMES = [
    "speed",
    "speed team",
    *(f"{owner} {word}" for owner in ("", "the", "site", "speed") for word in STAFF_WORDS),
]


def check_length(name: str) -> None:
    if len(name) > MAX_LENGTH:
        raise ValidationError(
            ngettext(
                "A name can be up to %(count)s letter long.",
                "A name can be up to %(count)s letters long.",
                MAX_LENGTH,
            )
            % {"count": MAX_LENGTH}
        )


def validate_name(name: str) -> None:
    kinds = [unicodedata.category(char) for char in name]
    for char, kind in zip(name, kinds, strict=True):
        if kind[0] not in "LMN" and char not in PUNCTUATION + JOINERS:
            raise ValidationError(_("A name can only have letters, numbers, spaces and - _ . '"))
    # An apostrophe may stand for a first letter, as in 'Aisha.
    if not plain(name).removeprefix("'")[:1].isalnum():
        raise ValidationError(_("Start your name with a letter or a number."))
    # Only marks that stack. A Burmese syllable can have five, with some beside the letter.
    if re.search("(M[ne]){5}", "".join(kinds)):
        raise ValidationError(_("That is too many accents on one letter."))
    if _looks_like(name, [*BOT_NAMES, *in_every_language(_bot_names)]):
        raise ValidationError(_("That name looks like the bot's. Pick another."))
    if _looks_like(name, in_every_language(_former_player)):
        raise ValidationError(_("That name is kept for players who have left. Pick another."))
    # Greek nu is like v when small and like N as a capital, which no one skeleton can hold.
    mixes = any(len(ALIKE_SCRIPTS & set(map(script_of, word))) > 1 for word in _words(name))
    if mixes or "l·l" in skeleton(name):  # Only a look-alike of Catalan's l·l is left as that.
        raise ValidationError(
            _("That name mixes alphabets that look alike. Use one for each word.")
        )


def refuse_staff_name(name: str) -> None:
    names = [*STAFF_NAMES, *in_every_language(_staff_names)]
    words = [*STAFF_WORDS, *in_every_language(_staff_words)]
    if _looks_like(name, names) or any(_looks_like(word, words) for word in _words(name)):
        raise ValidationError(_("That name looks like someone who runs this site. Pick another."))


def numbered(name: str) -> Iterator[str]:
    """Sam, Sam 2, Sam 3 and so on, none of them too long."""
    endings = (f" {number}" if number > 1 else "" for number in count(1))
    return (name[: MAX_LENGTH - len(ending)].rstrip() + ending for ending in endings)


def taken(name: str, by: str) -> ValidationError:
    if plain(name) == plain(by):
        return ValidationError(_("Someone already has that name. Try adding a number."))
    return ValidationError(
        _("That name looks too much like another player's. Try adding a number.")
    )


def in_every_language(names: Callable[[], Iterable[str]]) -> list[str]:
    """In all of them, because players in any language may read the name."""
    found: list[str] = []
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            found += names()
    return found


def _bot_names() -> list[str]:
    # Translators: Names that no player may take, with commas between. List as many as you need.
    others = pgettext("names that pass for the bot", "bot, the bot, speed bot")
    return [*others.split(","), *(Series(bot_level=level).names[1] for level, _name in BOTS)]


def _former_player() -> list[str]:
    return [Series().names[0]]


def _staff_words() -> list[str]:
    # Translators: Single words that no player's name may contain, with commas between. List as
    # many as you need, in each gender, but none that is a common part of a harmless name.
    words = pgettext("words that pass for staff", "admin, administrator, moderator, support")
    return words.split(",")


def _staff_names() -> list[str]:
    # Translators: Names that no player may take, with commas between. List as many as you need.
    names = pgettext("names that pass for staff", "speed team, the admin, site admin")
    return [*names.split(","), *_staff_words()]


def _words(name: str) -> list[str]:
    return re.split(f"[{re.escape(PUNCTUATION)}]", name)


def _looks_like(name: str, reserved: list[str]) -> bool:
    """Ignores punctuation, and a number at the end."""
    joined = _joined(name)
    looks = {skeleton(joined), skeleton(joined.rstrip("0123456789"))}
    return any(look in looks for each in reserved if (look := _reserved_look(each)))


@cache
def _reserved_look(name: str) -> str:
    return skeleton(_joined(name))


def _joined(name: str) -> str:
    return "".join(char for char in plain(name) if unicodedata.category(char)[0] in "LMN")
