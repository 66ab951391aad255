"""`{% render_once terms=terms %}...{% endrender_once %}`, for markup that many readers share.

The part is rendered once for each language and set of values, which must be immutable. It sees
those values and nothing else, not even the request, so it cannot go stale or hold anyone's details.
"""

from functools import lru_cache
from typing import Any

from django import template
from django.template.base import FilterExpression, Parser, Token, token_kwargs
from django.template.loader_tags import BlockNode
from django.urls import get_script_prefix
from django.utils.translation import get_language

KEPT = 200
"""Renderings of each part."""

register = template.Library()


@register.tag
def render_once(parser: Parser, token: Token) -> template.Node:
    bits = token.split_contents()[1:]
    values = token_kwargs(bits, parser)
    nodelist = parser.parse(["endrender_once"])
    parser.delete_first_token()
    if bits or nodelist.get_nodes_by_type(BlockNode):
        raise template.TemplateSyntaxError("render_once takes only name=value, and no block.")
    return _Part(nodelist, values)


class _Part(template.Node):
    def __init__(self, nodelist: template.NodeList, values: dict[str, FilterExpression]) -> None:
        self.nodelist, self._values = nodelist, values
        self._kept = lru_cache(KEPT)(self._render)

    def render(self, context: template.Context) -> str:
        values = {name: value.resolve(context) for name, value in self._values.items()}
        return self._kept(context.template, get_language(), get_script_prefix(), **values)

    def _render(self, page: template.Template, *_key: str, **values: Any) -> str:
        context = template.Context(values)
        with context.bind_template(page):
            return self.nodelist.render(context)
