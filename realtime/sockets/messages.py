"""What every socket has in common: its limits, errors and close codes."""

from enum import IntEnum
from typing import Literal

import msgspec
from msgspec import Struct

MAX_FRAME_BYTES = 16 * 1024
"""The server reads no further. A message that is only a little too long still gets an answer."""
MAX_UNSENT_BYTES = 256 * 1024


class CloseCode(IntEnum):
    TABLE_CLOSED = 1000
    SIGNED_OUT = 4401
    NOT_YOURS = 4403
    REPLACED = 4409
    PAST_A_LIMIT = 4429
    UNAVAILABLE = 4503
    HANDED_OVER = 4512
    """The standard code for a restart is 1012, which Daphne cannot send."""


class Error(Struct, frozen=True, tag="error"):
    why: Literal[
        "bad_message",
        "too_big",
        "too_fast",
        "too_many_sockets",
        "unavailable",
        "no_rematch",
        "banned",
    ]
    detail: str


BANNED = Error("banned", "an admin has switched this account off")

_encoder = msgspec.json.Encoder()


def encode(message: Struct) -> bytes:
    return _encoder.encode(message)
