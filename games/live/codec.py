"""A table's state as bytes, for the store and the relay."""

import msgspec

from games.table.state import Table

STATE_FORMAT = 1

_PREFIX = bytes([STATE_FORMAT])
_encoder = msgspec.msgpack.Encoder()
_decoder = msgspec.msgpack.Decoder(Table)


class UnreadableStateError(ValueError):
    pass


def encode(table: Table) -> bytes:
    return _PREFIX + _encoder.encode(table)


def decode(data: bytes) -> Table:
    if not data.startswith(_PREFIX):
        raise UnreadableStateError("unknown format")
    try:
        return _decoder.decode(data[len(_PREFIX) :])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        # The decoder's own message may quote a hidden card.
        raise UnreadableStateError("damaged") from error
