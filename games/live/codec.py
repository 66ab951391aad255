"""A table's state as bytes, for the store and the bus: a format byte, then MessagePack."""

import msgspec

from games.rules.log import LOG_FORMAT
from games.table.state import Table

STATE_FORMAT = 1

_PREFIX = bytes([STATE_FORMAT])
_DAMAGE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_encoder = msgspec.msgpack.Encoder()
_decoder = msgspec.msgpack.Decoder(Table)


class UnreadableStateError(ValueError):
    pass


class NewerStateError(UnreadableStateError):
    """A later version wrote it. Writing it back would lose what this one does not understand."""


def encode(table: Table) -> bytes:
    return _PREFIX + _encoder.encode(table)


def decode(data: bytes) -> Table:
    if not data.startswith(_PREFIX):
        if _is_later_format(data):
            raise NewerStateError(f"it has format {data[0]}")
        raise UnreadableStateError("unknown format")
    try:
        table = _decoder.decode(data[len(_PREFIX) :])
    except _DAMAGE as error:
        # The decoder's own message may quote a hidden card.
        raise UnreadableStateError("damaged") from error
    if table.deal and table.deal.log.format > LOG_FORMAT:
        raise NewerStateError(f"its log has format {table.deal.log.format}")
    # The decoder passes over fields that it does not know, at any depth.
    if len(encode(table)) < len(data):
        raise NewerStateError("it has more fields")
    return table


def _is_later_format(data: bytes) -> bool:
    """Noise also starts with some byte. It is seldom the next format's, and is not MessagePack."""
    if not data or data[0] < STATE_FORMAT:
        return False
    try:
        msgspec.msgpack.decode(data[len(_PREFIX) :])
    except _DAMAGE:
        return data[0] == STATE_FORMAT + 1
    return True
