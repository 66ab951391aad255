"""Nearly everything at the table comes in twos: seats, centre piles, side piles."""

from typing import TypeAlias, TypeVar

T = TypeVar("T")
Pair: TypeAlias = tuple[T, T]

BOTH = (0, 1)


def other(index: int) -> int:
    return 1 - index


def put(pair: Pair[T], index: int, value: T) -> Pair[T]:
    """`pair` with `value` at `index`."""
    return (pair[0], value) if index else (value, pair[1])
