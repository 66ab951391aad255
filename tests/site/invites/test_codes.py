"""Finding a code in whatever a phone or a chat app delivers."""

import pytest

from lobby.codes import MAX_CANDIDATES, find_codes, find_invite_code


@pytest.mark.parametrize(
    "pasted",
    [
        "XHWR43 is the code",
        "Pretty please play me XHWR43",
        "PRETTY PLEASE PLAY ME XHWR43",
        "pretty please play me xhwr43",
        "The code is XHW R43 ok",
        "meet me at the xhw r43",
        "x h w r 4 3",
        "XH-WR-43!",
        "XHW\N{EN DASH}R43",
        "XHW\N{NO-BREAK SPACE}R43",
        "XHW\nR43",
        "codeXHWR43",
        "_XHWR43_ *now*",
        "“XHWR43”",
        "XH\N{ZERO WIDTH SPACE}WR\N{SOFT HYPHEN}43",
        "\N{FIRST STRONG ISOLATE}XHWR43\N{POP DIRECTIONAL ISOLATE}",
        "\uff38\uff28\uff37\uff32\uff14\uff13",  # Full width.
        "XHWR4\ufe0f\u20e33\ufe0f\u20e3",
        "代码是XHWR43吧",
        "\N{CYRILLIC CAPITAL LETTER HA}\N{CYRILLIC CAPITAL LETTER EN}WR43",
        "[26/12/2026, 17:43:39] Mum: 347 993 (https://hearth.example/i/xhwr43/).",
        "https://chat.example/go?u=https%3A%2F%2Fhost%2Fi%2FXHWR43%2F&h=AC3479",
        "https://mail.example/?u=https%253A%252F%252Fhost%252Fi%252FXHWR43%252F",
        "Pretty happy, my father and my auntie met a hunter at the car. Rather muddy! XHWR43",
    ],
)
def test_the_code_comes_first(pasted):
    assert find_codes(pasted)[0] == find_invite_code(pasted) == "XHWR43"


def test_a_code_that_looks_like_a_word_is_among_the_candidates():
    assert find_codes("pretty please play me father") == ["PRETTY", "FATHER"]
    assert find_codes("pretty please, the code is father") == ["FATHER", "PRETTY"]


@pytest.mark.parametrize("pasted", ["", "hello", "XHWR4", "XHWR437", "XHWR40", "%ff\x00"])
def test_what_cannot_be_a_code_gives_none(pasted):
    assert find_codes(pasted) == []


def test_a_message_gives_only_so_many():
    assert len(find_codes(" ".join(f"{letter}AAAA3" for letter in "ACDEFHJK"))) == MAX_CANDIDATES


def test_codes_of_another_length_are_found_too():
    assert find_codes("Room XH43, or https://host/r/AC79/", length=4) == ["AC79", "XH43"]
