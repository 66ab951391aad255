"""Parts of pages that are rendered once, and shared by every reader."""

from itertools import count

import pytest
from django.template import Context, Template, TemplateSyntaxError
from django.utils import translation


def part(body, values=""):
    tags = f"{{% render_once {values} %}}{body}{{% endrender_once %}}"
    return Template("{% load i18n render_once %}" + tags)


def test_a_part_is_rendered_once_for_each_language_and_value():
    template, turns = (
        part('{% translate "Language" %} {{ n }} {{ turn }}', "n=n turn=turn"),
        count(),
    )
    next_turn = type("Turn", (), {"__str__": lambda _: str(next(turns))})()
    shown = []
    for language, n in [("en", "<1"), ("de", "<1"), ("en", 2), ("en", "<1")]:
        with translation.override(language):
            shown.append(template.render(Context({"n": n, "turn": next_turn})))

    assert shown == ["Language &lt;1 0", "Sprache &lt;1 1", "Language 2 2", "Language &lt;1 0"]


def test_a_part_sees_nothing_of_its_reader():
    assert part("[{{ user }}]").render(Context({"user": "mia"})) == "[]"


def test_a_part_cannot_hold_a_block_which_another_page_would_replace_in_vain():
    with pytest.raises(TemplateSyntaxError):
        part("{% block title %}{% endblock %}")
