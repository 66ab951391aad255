from typing import Any

from django import template

from lobby.models import PushSubscription

register = template.Library()


@register.inclusion_tag("lobby/push_switch.html", takes_context=True)
def push_switch(context: template.RequestContext, only_if_off: bool = False) -> dict[str, Any]:
    """Nothing on plain http, where no browser has Web Push."""
    request = context.request
    if not request.is_secure():
        return {}
    here = PushSubscription.objects.filter(device__session_key=request.session.session_key)
    endpoint = here.values_list("endpoint", flat=True).first()
    return {"is_offered": not (only_if_off and endpoint), "endpoint": endpoint or ""}
