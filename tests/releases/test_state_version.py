"""The version in a stored state tells an older server to leave it alone."""

import hashlib

import pytest
from msgspec import inspect

from games.live import codec
from games.rules.log import LOG_FORMAT
from games.table.state import Table
from tests.support.positions import HandDriven

SHAPES = {1: "dd40befa2669", 2: "7617ba002eb6"}
"""By `STATE_VERSION`."""


def shape(kind):
    """All that decides what can be stored, and none of the names that are not."""
    match kind:
        case inspect.StructType():
            names = [] if kind.array_like else [field.encode_name for field in kind.fields]
            return [kind.tag, names, *(shape(field.type) for field in kind.fields)]
        case inspect.EnumType():
            return sorted(member.value for member in kind.cls)
        case inspect.LiteralType():
            return list(kind.values)
        case inspect.UnionType():
            return sorted(map(shape, kind.types), key=str)
        case inspect.TupleType():
            return list(map(shape, kind.item_types))
        case inspect.CollectionType():
            return ["many", shape(kind.item_type)]
    return type(kind).__name__


def test_a_change_to_what_is_stored_raises_the_version():
    found = str([LOG_FORMAT, shape(inspect.type_info(Table))])

    assert hashlib.sha256(found.encode()).hexdigest()[:12] == SHAPES[codec.STATE_VERSION]


def test_a_state_from_before_there_were_versions_opens():
    table = HandDriven.playing().table

    assert codec.decode(b"\x01" + codec.encode(table)[2:]) == table


@pytest.mark.parametrize("noise", [b"", b"\x01", b"\x02", b"\x02\x01\xc1", b"garbage", b"c\x90"])
def test_noise_is_not_taken_for_a_newer_state(noise):
    with pytest.raises(codec.UnreadableStateError) as caught:
        codec.decode(noise)

    assert caught.type is codec.UnreadableStateError
