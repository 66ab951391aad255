from django import template

from lobby.codes.addresses import reachable_origin

register = template.Library()


@register.simple_tag(takes_context=True)
def reachable_url(context: template.Context, path: str) -> str:
    """`path` as a link that opens on someone else's phone."""
    return reachable_origin(context["request"]) + path
