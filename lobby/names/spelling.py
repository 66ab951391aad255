"""Three normal forms of a name, each looser than the last: `tidy`, `plain` and `skeleton`."""

import re
import unicodedata
from functools import cache

from confusable_homoglyphs import categories, confusables

JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}\u180b\u180c\u180d\u180e"
"""Invisible, but Persian, Mongolian and the scripts of India are spelled with them."""
APOSTROPHES = "'\N{LEFT SINGLE QUOTATION MARK}\N{HEBREW PUNCTUATION GERESH}\N{ARMENIAN APOSTROPHE}"
DOTS = "\N{MIDDLE DOT}\N{KATAKANA MIDDLE DOT}\N{HYPHENATION POINT}"
HYPHENS = "-\N{HEBREW PUNCTUATION MAQAF}\N{ARMENIAN HYPHEN}\N{KATAKANA-HIRAGANA DOUBLE HYPHEN}"

# What keyboards type in place of the punctuation that was meant.
_MEANT = str.maketrans(
    dict.fromkeys("\N{RIGHT SINGLE QUOTATION MARK}\N{ACUTE ACCENT}`", "'")
    | dict.fromkeys("\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{EN DASH}", "-")
    | {"\N{BULLET}": "\N{MIDDLE DOT}"}
    | {"\N{FULLWIDTH EQUALS SIGN}": "\N{KATAKANA-HIRAGANA DOUBLE HYPHEN}"}
)
# One of each kind. The two letters are Hawaiian's okina and Ukrainian's apostrophe.
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys(APOSTROPHES + "\u02bb\u02bc", "'")
    | dict.fromkeys(DOTS, "·")
    | dict.fromkeys(HYPHENS, "-")
)
# All but the letters that NFKC would misspell: the ª of Mª, and some Armenian, Thai and Lao ones.
_TO_NORMALIZE = re.compile("[^ªº\u0587\u0e33\u0eb3\u0edc\u0edd]+")
_BLANKS = ("FILLER", "VARIATION SELECTOR", "GRAPHEME JOINER", "KHMER VOWEL INHERENT")
_KANA_VOICING = "\u3099\u309a"
# Unicode confuses I with l. Case is ignored here, so i is too.
_ASCII_LOOKS = str.maketrans({"i": "l", "1": "l", "|": "l", "0": "o", "m": "rn"})


def tidy(typed: str) -> str:
    """The name as it is kept and shown: ordinary widths, single spaces and nothing invisible."""
    visible = "".join(char for char in typed if char in JOINERS or not _is_invisible(char))
    meant = visible.translate(_MEANT)
    name = _TO_NORMALIZE.sub(lambda part: unicodedata.normalize("NFKC", part[0]), meant)
    return " ".join(name.split())


def plain(name: str) -> str:
    """The same for every way of typing one name: without case, accents or spaces."""
    # By way of capitals, so that the Turkish dotless i is an i.
    letters = unicodedata.normalize("NFKD", tidy(name).upper().casefold())
    kept = ""
    for char in letters:
        if char not in JOINERS + " " and not _is_accent(char, after=kept[-1:]):
            kept += char
    # Catalans whose keyboard has no middle dot write Gal.la.
    return kept.translate(_PLAIN_MARKS).replace("l·l", "l.l")


def skeleton(name: str) -> str:
    """The same for names that look alike, following Unicode's UTS #39."""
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
