"""Telling apart children with one first name. No last name is stored, only its start."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.utils.html import format_html
from django.utils.translation import gettext as _

from games.bidi import untranslated
from lobby.errors import RefusedError
from lobby.names.spelling import plain

MOST_LETTERS = 3


class Name(NamedTuple):
    first: str
    last: str = ""

    def short(self, letters: int) -> str:
        start = "".join(filter(str.isalpha, self.last))[:letters].capitalize()
        return f"{self.first} {start}".strip()


def told_apart(names: list[Name], here: Collection[str]) -> list[str]:
    """Whoever is `here` under a shorter or longer form keeps it. Raises `RefusedError`."""
    alike: dict[str, list[Name]] = defaultdict(list)
    for name in names:
        alike[plain(name.first)].append(name)
    known = {plain(each): each for each in here}
    short: dict[Name, str] = {}
    for namesakes in alike.values():
        short |= _shortened(namesakes, known)
    return [short[name] for name in names]


def _shortened(namesakes: list[Name], known: dict[str, str]) -> dict[Name, str]:
    bearers: dict[str, set[Name]] = defaultdict(set)
    for name in namesakes:
        for letters in range(MOST_LETTERS + 1):
            bearers[plain(name.short(letters))].add(name)

    def choose(name: Name) -> str:
        forms = [name.short(letters) for letters in range(MOST_LETTERS + 1)]
        if not name.last:
            return name.first
        own = [form for form in forms if len(bearers[plain(form)]) == 1]
        return next((form for form in reversed(own) if plain(form) in known), [*own, forms[1]][0])

    chosen = {name: choose(name) for name in namesakes}
    for form in bearers.keys() & known.keys() - {*map(plain, chosen.values())}:
        if any(plain(chosen[name]) not in known for name in bearers[form]):
            sentence = _(
                "{name} is here already, and could be {names} on this list. Rename {name} to the "
                "right one, and paste it again."
            )
            listed = " / ".join(sorted(chosen[name] for name in bearers[form]))
            raise RefusedError(
                format_html(sentence, name=untranslated(known[form]), names=untranslated(listed))
            )
    return chosen
