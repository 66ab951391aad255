"""Codes that people read out, type and paste. Nothing here looks one up."""

import re
import secrets
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from lobby.codes.rude_words import is_rude

ALPHABET = "ACDEFHJKMNPRTUVWXY3479"
"""No letter or digit that is mistaken for another, such as O and 0, S and 5, or B and 8."""
INVITE_LENGTH = 6
MAX_CANDIDATES = 5
"""Every wrong candidate counts as a guess, so one message must not yield many."""

_WORD = re.compile("[A-Za-z0-9]+")
_WORD_FOR_CODE = re.compile("[ck]ode|codigo", re.IGNORECASE)
"""In the site's languages, without accents."""
# Cyrillic and then Greek: what someone with that keyboard types on seeing these letters.
_LOOK_ALIKES = str.maketrans(
    "АСЕНКМРТУХасенкмртухΑΕΗΚΜΝΡΤΥΧ",
    "ACEHKMPTYXacehkmptyxAEHKMNPTYX",
)
# Accents, zero-width spaces, direction marks, soft hyphens, and what makes a digit an emoji.
_UNSEEN = {"Cf", "Mn", "Me"}


def make_code(length: int = INVITE_LENGTH) -> str:
    while True:
        code = "".join(secrets.choice(ALPHABET) for _ in range(length))
        if not is_rude(code):
            return code


def clean_code(typed: str) -> str:
    """The code without the case, spaces and dashes that it was typed with."""
    return re.sub(r"[\W_]", "", typed).upper()


def find_codes(pasted: str, length: int = INVITE_LENGTH) -> list[str]:
    """What could be a code in a link, in a message or on its own, the likeliest first.

    Ordinary words fit too, such as "pretty" and "the car", so only a look-up can tell.
    """
    text = _plain(pasted)
    # A link's code follows a one-letter folder, as in /i/. Anything may be stuck to its end.
    linked = re.findall(rf"/[A-Z]/([{ALPHABET}]{{{length}}})", text.upper())
    spelled = sorted(_spelled(text, length), key=lambda found: found[1], reverse=True)
    return list(dict.fromkeys([*linked, *(code for code, _ in spelled)]))[:MAX_CANDIDATES]


def find_invite_code(pasted: str) -> str:
    """The likeliest of `find_codes`, or else all that was typed, cleaned."""
    return next(iter(find_codes(pasted)), clean_code(pasted))


def _plain(pasted: str) -> str:
    # A chat app's or mail filter's redirect holds the link escaped, and sometimes twice.
    text = unicodedata.normalize("NFKD", unquote(unquote(pasted))).translate(_LOOK_ALIKES)
    text = "".join(char for char in text if unicodedata.category(char) not in _UNSEEN)
    return _WORD_FOR_CODE.sub(" code ", text)


def _spelled(text: str, length: int) -> Iterator[tuple[str, int]]:
    """Each word or run of words that spells a code, with a count of the signs that it is one."""
    words = _WORD.findall(text)
    for start in range(len(words)):
        typed, end = "", start
        while len(typed) < length and end < len(words):
            typed, end = typed + words[end], end + 1
        if re.fullmatch(f"[{ALPHABET}]{{{length}}}", typed.upper()):
            signs = [
                not typed.isalpha(),
                typed == typed.upper(),
                end == start + 1,
                "code" in words[max(start - 3, 0) : start],  # As in "le code, c'est".
            ]
            yield typed.upper(), sum(signs)
