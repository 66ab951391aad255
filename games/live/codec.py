"""A table's state as bytes, for the store and the bus: 2, a version byte, then MessagePack."""

import msgspec

from games.table.state import Table

STATE_VERSION = 2
"""Raise this with any new field, tag or enum value in a `Table`, and with `LOG_FORMAT`."""

_HEADER = bytes([2, STATE_VERSION])
_encoder = msgspec.msgpack.Encoder()
_decoder = msgspec.msgpack.Decoder(Table)


class UnreadableStateError(ValueError):
    pass


class NewerStateError(UnreadableStateError):
    """A later version wrote it. Writing it back would lose what this one does not understand."""


def encode(table: Table) -> bytes:
    return _HEADER + _encoder.encode(table)


def decode(data: bytes) -> Table:
    match tuple(data[:2]):
        case (1, _):  # 0.1.0 and 0.2.0 wrote no version. 0.2.0 leaves alone whatever begins with 2.
            body = data[1:]
        case (2, version) if version <= STATE_VERSION:
            body = data[2:]
        case (2, version):
            raise NewerStateError(f"it has version {version}")
        case _:
            raise UnreadableStateError("unknown format")
    try:
        return _decoder.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        # The decoder's own message may quote a hidden card.
        raise UnreadableStateError("damaged") from error
