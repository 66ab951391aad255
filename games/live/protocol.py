"""The messages on a table's socket. docs/protocol.md is their manual."""

import re
from enum import IntEnum
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from games.rules.cards import RANKS, SUITS
from games.table.commands import Emote

MOST_BYTES = 4096
MOST_FRAME_BYTES = 16 * 1024
"""The server reads no further. A message that is only a little too long still gets an answer."""
MOST_BRACKETS = 32
"""How deep the decoder would go by itself depends on the version of Python."""
MOST_UNSENT_BYTES = 256 * 1024

CardText: TypeAlias = Annotated[str, Meta(pattern=f"^[{RANKS}][{SUITS}]$", max_length=2)]


class CloseCode(IntEnum):
    TABLE_CLOSED = 1000
    SIGNED_OUT = 4401
    NOT_YOURS = 4403
    REPLACED = 4409
    PAST_A_LIMIT = 4429
    UNAVAILABLE = 4503


class _Message(Struct, frozen=True, tag=str.lower):
    pass


class Play(_Message, frozen=True):
    card: CardText
    pile: Literal[0, 1]
    on: CardText
    at: int | float | None = None


class Flip(_Message, frozen=True):
    flips: int
    at: int | float | None = None


class Pong(_Message, frozen=True):
    n: int


class React(_Message, frozen=True):
    emote: Emote


class Ready(_Message, frozen=True):
    pass


class Hold(_Message, frozen=True):
    pass


class Rematch(_Message, frozen=True):
    pass


class Claim(_Message, frozen=True):
    pass


class Resign(_Message, frozen=True):
    pass


class Ping(_Message, frozen=True):
    n: int


class Error(_Message, frozen=True):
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


ClientMessage: TypeAlias = Play | Flip | Pong | React | Ready | Hold | Rematch | Claim | Resign

_A_CARD = "a card, such as 7H"
_EXPECTED = {
    "type": "play, flip, pong, react, ready, hold, rematch, claim or resign",
    "card": _A_CARD,
    "on": _A_CARD,
    "pile": "0 or 1",
    "at": "a number of milliseconds",
    "flips": "a whole number",
    "n": "a ping's number",
    "emote": "one of " + ", ".join(Emote),
}
_FIELD_IN_ERROR = re.compile(r"(?:at `\$\.|missing required field `)(\w+)`$")

_decoder: msgspec.json.Decoder[ClientMessage] = msgspec.json.Decoder(ClientMessage)
_encoder = msgspec.json.Encoder()


def decode(text: str | None) -> ClientMessage | Error:
    """The message in a frame, or the error to answer it with. `text` is None for a binary frame."""
    if text is None:
        return Error("bad_message", "frames must be text")
    try:
        if len(data := text.encode()) > MOST_BYTES:
            return Error("too_big", f"a message may have {MOST_BYTES} bytes at most")
        if data.count(b"[") + data.count(b"{") > MOST_BRACKETS:
            return Error("bad_message", "a message must be a flat JSON object")
        return _decoder.decode(data)
    except (msgspec.DecodeError, UnicodeError) as error:
        return Error("bad_message", _explain(error))


def encode(message: Struct) -> bytes:
    return _encoder.encode(message)


def _explain(error: Exception) -> str:
    found = _FIELD_IN_ERROR.search(str(error))
    if found and found[1] in _EXPECTED:
        return f"{found[1]} must be {_EXPECTED[found[1]]}"
    return "a message must be a JSON object with a type"
