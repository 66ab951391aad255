"""The translations as the tests read them, and a pseudo-language made from the same messages."""

import math
import re
import string

import polib

from tests.support.machine import ROOT

LOCALE = ROOT / "speedsite" / "locale"
DOMAINS = ("django", "djangojs")
PSEUDO = "he-xb"
"""A private variant of Hebrew, so Django and browsers set it from right to left."""
PLACES = re.compile(r"%\(\w+\)[sd]|%[%sd]|\{\w*\}|<[^>]+>|&#?\w+;")
"""What a translation must carry over unchanged."""
STRETCH = 1.4
_HEBREW = "".join(map(chr, range(0x5D0, 0x5EA)))
_TO_HEBREW = str.maketrans(string.ascii_letters, _HEBREW * 2)


def read(language, domain, locale=LOCALE):
    return polib.pofile(str(locale / language / "LC_MESSAGES" / f"{domain}.po"))


def pseudo(message):
    """40% longer, with no Latin letter, so that any which shows on a page was never marked."""
    pieces = re.split(f"({PLACES.pattern})", message)
    text = "".join(pieces[::2])
    letters = len(re.findall("[A-Za-z]", text))
    growth = 1 + len(text) * (STRETCH - 1) / max(letters, 1)
    seen = 0

    def longer(word):
        nonlocal seen
        start, seen = math.ceil(seen * growth), seen + len(word[0])
        length = math.ceil(seen * growth) - start
        return (word[0] * length)[:length].translate(_TO_HEBREW)

    pieces[::2] = (re.sub("[A-Za-z]+", longer, piece) for piece in pieces[::2])
    return "".join(pieces)


def write_pseudo_language(locale):
    folder = locale / "he_XB" / "LC_MESSAGES"
    folder.mkdir(parents=True, exist_ok=True)
    for domain in DOMAINS:
        catalog = read("de", domain)
        for entry in catalog:
            if entry.msgid_plural:
                entry.msgstr_plural = {0: pseudo(entry.msgid), 1: pseudo(entry.msgid_plural)}
            else:
                entry.msgstr = pseudo(entry.msgid)
        catalog.save_as_mofile(str(folder / f"{domain}.mo"))
