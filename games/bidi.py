"""Names inside English sentences: kept in order if they run right to left, and not translated."""

import unicodedata

from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.rules.pairs import Pair

RIGHT_TO_LEFT = {"R", "AL", "AN"}


def isolate(name: object) -> str:
    """For showing, never for data: stop a name from pulling the numbers beside it out of order.

    Unlike <bdi>, these marks also work in titles, charts and text that a script builds.
    """
    text = str(name)
    if RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return mark(text)


def mark(name: str) -> str:
    """Isolated in any script, which is how a page's script finds a name in a sentence."""
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"


def isolate_both(names: Pair[str]) -> Pair[str]:
    return isolate(names[0]), isolate(names[1])


def untranslated(name: object) -> SafeString:
    """A name or a code as HTML that a browser's translator leaves alone. Not for attributes."""
    return format_html('<bdi translate="no">{}</bdi>', isolate(name))


def with_names(sentence: str, **names: object) -> SafeString:
    """HTML for one of our own sentences, with each `{placeholder}` filled and `untranslated`."""
    return format_html(sentence, **{key: untranslated(name) for key, name in names.items()})
