"""Codes that people read out and type."""

import re
import secrets

ALPHABET = "ACDEFHJKMNPRTUVWXY3479"
"""No letter or digit that is mistaken for another, such as O and 0, S and 5, or B and 8."""
INVITE_LENGTH = 6


def make_code(length: int = INVITE_LENGTH) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def clean_code(typed: str) -> str:
    """The code without the case, spaces and dashes that it was typed with."""
    return re.sub(r"[\W_]", "", typed).upper()
