from django import template

from speedsite.http.diagnostics import faults
from speedsite.http.diagnostics.request_info import RequestInfo

register = template.Library()


@register.inclusion_tag("diagnostics/fault.html", takes_context=True)
def shared_limits(context: template.RequestContext) -> dict[str, faults.Fault | None]:
    """For a rate limit's page: says so if a proxy makes all players count as one."""
    return {"fault": faults.client_fault(RequestInfo.of_request(context.request))}
