"""Explains two failures that no view sees: an endless redirect, and a limit shared by everyone."""

from http import HTTPStatus

from csp.constants import HEADER
from csp.utils import build_policy
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from speedsite.http.diagnostics import faults
from speedsite.http.diagnostics.pages import fault_page
from speedsite.http.diagnostics.request_info import RequestInfo

REDIRECTED_COOKIE = "speed_redirected"
"""Secure, so a browser that sends it back is on https, whatever the proxy says."""


class ProxyFaultMiddleware(MiddlewareMixin):
    """Goes before the middleware that redirects to https."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            if fault := faults.client_fault(RequestInfo.of_request(request)):
                fault.log("A rate limit was reached.")
        elif _redirects_to_https(request, response):
            info = RequestInfo.of_request(request)
            if REDIRECTED_COOKIE in request.COOKIES or _would_loop(info):
                response = fault_page(request, faults.scheme_fault(info))
                response[HEADER] = build_policy()
            else:
                response.set_cookie(REDIRECTED_COOKIE, "1", max_age=5, secure=True, httponly=True)
                # A cached redirect would loop without reaching us.
                add_never_cache_headers(response)
        return response


def _redirects_to_https(request: HttpRequest, response: HttpResponse) -> bool:
    return (
        response.status_code == HTTPStatus.MOVED_PERMANENTLY
        and not request.is_secure()
        and response["Location"] == settings.SPEED_PUBLIC_URL + request.get_full_path()
    )


def _would_loop(info: RequestInfo) -> bool:
    by_proxy = info.proxied or info.trusted
    return by_proxy and info.names_public_host and info.forwarded_scheme != "http"
