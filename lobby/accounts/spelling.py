"""Three ever looser forms of a name: as shown, as typed, and as it looks."""

import unicodedata
from functools import cache

from confusable_homoglyphs import categories, confusables

JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
"""Invisible, but Persian and the scripts of India are spelled with them."""

_BLANKS = ("FILLER", "VARIATION SELECTOR", "GRAPHEME JOINER", "KHMER VOWEL INHERENT")
_KANA_VOICING = "\u3099\u309a"
# Unicode has I pass for l. Case does not count either, so i does too.
_ASCII_LOOKS = str.maketrans({"i": "l", "1": "l", "|": "l", "0": "o", "m": "rn"})


def tidy(typed: str) -> str:
    """The name as it is kept and shown: ordinary widths, single spaces and nothing invisible."""
    visible = "".join(char for char in typed if char in JOINERS or not _is_invisible(char))
    name = unicodedata.normalize("NFKC", visible).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return " ".join(name.split())


def plain(name: str) -> str:
    """The same for every way of typing one name: without case, accents or spaces."""
    # By way of capitals, so that the Turkish dotless i is an i.
    letters = unicodedata.normalize("NFKD", tidy(name).upper().casefold())
    kept = ""
    for char in letters:
        if char not in JOINERS + " " and not _is_accent(char, after=kept[-1:]):
            kept += char
    return kept


def skeleton(name: str) -> str:
    """The same for names that pass for each other, after Unicode's UTS #39."""
    return "".join(map(_look_of, plain(name))).translate(_ASCII_LOOKS)


def script_of(char: str) -> str:
    return str(categories.alias(char))


def _is_invisible(char: str) -> bool:
    name = unicodedata.name(char, "")
    return unicodedata.category(char) == "Cf" or any(blank in name for blank in _BLANKS)


def _is_accent(char: str, after: str) -> bool:
    """In Hindi, Thai or Japanese a mark makes another syllable, and so another name."""
    if not unicodedata.category(char).startswith("M"):
        return False
    optional = script_of(char) in {"INHERITED", "ARABIC", "HEBREW"} and char not in _KANA_VOICING
    return optional or after.isascii()


def _look_of(char: str) -> str:
    if char.isascii() or unicodedata.category(char).startswith("M"):
        return char
    # The capital comes first: Cyrillic em is like M only as a capital.
    looks = [plain(_prototypes().get(form, form)) for form in (char.upper(), char)]
    return next((look for look in looks if look.isascii()), looks[-1])


@cache
def _prototypes() -> dict[str, str]:
    """Each confusable character's stand-in. The library lists every pair in both directions."""
    alike = {
        bare: [entry["c"].strip("\N{LEFT-TO-RIGHT MARK}") for entry in entries]
        for key, entries in confusables.confusables_data.items()
        if (bare := key.strip("\N{LEFT-TO-RIGHT MARK}"))
    }

    def rank(text: str) -> tuple[int, bool, str]:
        return -len(alike.get(text, ())), not plain(text).isascii(), text

    return {char: min(char, *others, key=rank) for char, others in alike.items() if len(char) == 1}
