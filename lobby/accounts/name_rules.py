"""What a name may be. Each refusal says why."""

import re
import unicodedata

from django.core.exceptions import ValidationError

from games.table.state import Level
from lobby.accounts.spelling import JOINERS, plain, script_of, skeleton

MAX_LENGTH = 30
PUNCTUATION = " -_.'"
ALIKE_SCRIPTS = {"LATIN", "GREEK", "CYRILLIC"}
BOT_NAMES = ["bot", "the bot", "speed bot", *(f"{level} bot" for level in Level)]
STAFF_WORDS = ["admin", "administrator", "moderator", "official", "staff", "support"]
STAFF_NAMES = [
    "speed",
    "speed team",
    *(f"{owner} {word}" for owner in ("", "the", "site", "speed") for word in STAFF_WORDS),
]


def validate_name(name: str) -> None:
    kinds = "".join(unicodedata.category(char)[0] for char in name)
    for char, kind in zip(name, kinds, strict=True):
        if kind not in "LMN" and char not in PUNCTUATION + JOINERS:
            raise ValidationError("A name can only have letters, numbers, spaces and - _ . '")
    if not kinds.startswith(("L", "N")):
        raise ValidationError("Start your name with a letter or a number.")
    if "MMMMM" in kinds:
        raise ValidationError("That is too many accents on one letter.")
    if _passes_for(name, BOT_NAMES):
        raise ValidationError("That name looks like the bot's. Pick another.")
    if _passes_for(name, ["former player"]):
        raise ValidationError("That name is kept for players who have left. Pick another.")
    # Greek nu is like v when small and like N as a capital, which no one skeleton can hold.
    if any(len(ALIKE_SCRIPTS & set(map(script_of, word))) > 1 for word in _words(name)):
        raise ValidationError("That name mixes alphabets that look alike. Use one for each word.")


def refuse_staff_name(name: str) -> None:
    if _passes_for(name, STAFF_NAMES) or any(_passes_for(w, STAFF_WORDS) for w in _words(name)):
        raise ValidationError("That name looks like someone who runs this site. Pick another.")


def taken(name: str, by: str) -> ValidationError:
    if plain(name) == plain(by):
        return ValidationError("Someone already has that name. Try adding a number.")
    return ValidationError("That name looks too much like another player's. Try adding a number.")


def _words(name: str) -> list[str]:
    return re.split(f"[{re.escape(PUNCTUATION)}]", name)


def _passes_for(name: str, reserved: list[str]) -> bool:
    """Punctuation, or a number at the end, is no disguise."""
    joined = "".join(_words(name))
    looks = {skeleton(joined), skeleton(joined.rstrip("0123456789"))}
    return not looks.isdisjoint(map(skeleton, reserved))
