"""Under `serve --tunnel`, the site is https through the tunnel and plain http on the home Wi-Fi.

Django's settings for the redirect and for Secure cookies hold for every request alike, so they are
off, and this decides for each one.
"""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.utils.deprecation import MiddlewareMixin

from speedsite.http.diagnostics.request_info import RequestInfo


class TunnelMiddleware(MiddlewareMixin):
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        if not settings.SPEED_TUNNEL:
            raise MiddlewareNotUsed
        super().__init__(get_response)

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if request.is_secure() or request.path in ("/healthz", "/metrics"):
            return None
        info = RequestInfo.of_request(request)
        if info.names_public_host or (info.trusted and info.forwarded_scheme == "http"):
            address = settings.SPEED_PUBLIC_URL + request.get_full_path()
            return HttpResponsePermanentRedirect(address)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response
