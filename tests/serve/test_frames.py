"""The short cuts for common frames, against the websockets library."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

from speedsite.serving.frames import FrameSplitter, text_frame

QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=400)

ascii_texts = st.text(st.characters(codec="ascii"), max_size=140)
whole = st.one_of(
    (ascii_texts | st.text(max_size=9)).map(lambda text: Frame(Opcode.TEXT, text.encode())),
    st.builds(Frame, st.sampled_from([Opcode.BINARY, Opcode.PONG]), st.binary(max_size=9)),
).map(lambda frame: [frame])
pieces = st.just([Frame(Opcode.TEXT, b"a", fin=False), Frame(Opcode.CONT, b"b")])
messages = st.lists(whole | pieces, max_size=6)


def read(chunks):
    """What a server with a splitter in front of the library makes of `chunks`."""
    library, splitter, found = Protocol(Side.SERVER), FrameSplitter(), []

    def on_rest(data):
        library.receive_data(data)
        found.extend(library.events_received())

    for chunk in chunks:
        splitter.feed(chunk, lambda text: found.append(Frame(Opcode.TEXT, text.encode())), on_rest)
    return found


@pytest.mark.parametrize("size", [0, 1, 125, 126, 127, 65_535, 65_536])
def test_a_text_is_framed_as_the_library_frames_it(size):
    assert text_frame(b"x" * size) == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)


@QUICK
@given(messages, st.lists(st.integers(0, 400), max_size=4))
def test_frames_come_out_whole_and_in_order_wherever_the_reads_fall(messages, cuts):
    frames = [frame for message in messages for frame in message]
    stream = b"".join(frame.serialize(mask=True) for frame in frames)
    edges = [0, *sorted(cuts), len(stream) + 400]

    assert read(stream[start:end] for start, end in pairwise(edges)) == frames


def test_a_short_text_never_reaches_the_library_even_after_a_pong():
    sent = [Frame(Opcode.PONG, b""), Frame(Opcode.TEXT, b'{"type":"ready"}')]
    pong, text = (frame.serialize(mask=True) for frame in sent)
    texts, rest = [], []

    FrameSplitter().feed(pong + text, texts.append, rest.append)

    assert (texts, rest) == (['{"type":"ready"}'], [pong])


@pytest.mark.parametrize(
    "frame",
    [b"\x81\x06plain!", b"\xc1\x81\0\0\0\0x", b"\x81\x81\0\0\0\0\xff", b"\x80\x81\0\0\0\0x"],
    ids=["unmasked", "reserved bit", "not UTF-8", "stray continuation"],
)
def test_a_frame_that_breaks_the_protocol_is_left_for_the_library_to_refuse(frame):
    texts, rest = [], []

    FrameSplitter().feed(frame, texts.append, rest.append)

    assert (texts, rest) == ([], [frame])
