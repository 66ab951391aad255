"""Codes that people read out and type."""

import re
import secrets
import unicodedata

ALPHABET = "ACDEFHJKMNPRTUVWXY3479"
"""No letter or digit that is mistaken for another, such as O and 0, S and 5, or B and 8."""
INVITE_LENGTH = 6


def make_code(length: int = INVITE_LENGTH) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def clean_code(typed: str) -> str:
    """The code without the case, spaces and dashes that it was typed with."""
    return re.sub(r"[\W_]", "", typed).upper()


def find_invite_code(pasted: str) -> str:
    """The code in a link, or in a message such as "Code: 4M7 YAT", or on its own."""
    text = unicodedata.normalize("NFKC", pasted).upper()
    if link := re.search(r"/I/([\w-]+)", text):
        return clean_code(link[1])
    text = re.split(r"\bCODE\b(?: IS\b)?", text, maxsplit=1)[-1]
    word = re.search(rf"\b[{ALPHABET}]{{{INVITE_LENGTH}}}\b", text)
    return word[0] if word else clean_code(text)
