"""The commonest WebSocket frames (RFC 6455, section 5.2), without the servers' general code.

Nearly all traffic is short texts, and framing one through the libraries costs more than playing the
card in it. Handshakes, control frames, fragments, limits and errors are still theirs.
"""

from collections.abc import Callable
from typing import Any

from realtime.consumer import WRITE_NOW

FINAL = MASKED = 0x80
TEXT = FINAL | 0x1
TWO_BYTE_LENGTH, EIGHT_BYTE_LENGTH = 126, 127
MASK_AT, PAYLOAD_AT = 2, 6


def text_frame(payload: bytes) -> bytes:
    """As a server sends it."""
    size = len(payload)
    if size < TWO_BYTE_LENGTH:
        return bytes((TEXT, size)) + payload
    if size <= 0xFFFF:
        return bytes((TEXT, TWO_BYTE_LENGTH, size >> 8, size & 0xFF)) + payload
    return bytes((TEXT, EIGHT_BYTE_LENGTH)) + size.to_bytes(8) + payload


class FastPath:
    """The server's half of the `WRITE_NOW` extension."""

    __slots__ = ("_extension",)

    def __init__(self) -> None:
        self._extension: dict[str, Callable[[Any], Any]] = {}

    def offer(self, scope: Any, write: Callable[[bytes], None]) -> None:
        self._extension["write"] = write
        scope.setdefault("extensions", {})[WRITE_NOW] = self._extension

    def took(self, text: str) -> bool:
        read = self._extension.get("read")
        return bool(read and read(text))


class FrameSplitter:
    """Picks short ASCII texts out of what a client sends, and passes the rest on in order."""

    __slots__ = ("_between_frames",)

    def __init__(self) -> None:
        self._between_frames = True

    def feed(
        self, data: bytes, on_text: Callable[[str], None], on_rest: Callable[[bytes], None]
    ) -> None:
        while data and self._between_frames:
            size = data[1] - MASKED if len(data) >= PAYLOAD_AT and data[0] & FINAL else -1
            end = PAYLOAD_AT + size
            if not (0 <= size < TWO_BYTE_LENGTH and end <= len(data)):
                # Only the library will know where this message ends, so it reads from here on.
                self._between_frames = False
            elif data[0] == TEXT and (payload := _unmask(data, size)).isascii():
                on_text(payload.decode())
                data = data[end:]
            else:
                on_rest(data[:end])
                data = data[end:]
        if data:
            on_rest(data)


def _unmask(frame: bytes, size: int) -> bytes:
    mask = (frame[MASK_AT:PAYLOAD_AT] * (size // 4 + 1))[:size]
    payload = frame[PAYLOAD_AT : PAYLOAD_AT + size]
    return (int.from_bytes(payload) ^ int.from_bytes(mask)).to_bytes(size)
