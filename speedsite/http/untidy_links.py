"""A chat app takes the bracket or comma after a link for a part of it."""

import re
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.deprecation import MiddlewareMixin
from django.utils.encoding import escape_uri_path

_STUCK_ON = re.compile(r"(/\w.*/)[^\w/][^/]*/?")


class UntidyLinkMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == HTTPStatus.NOT_FOUND and request.method in ("GET", "HEAD"):
            untidy = _STUCK_ON.fullmatch(request.path)
            if untidy and not request.resolver_match and is_valid_path(untidy[1]):
                return HttpResponseRedirect(escape_uri_path(untidy[1]))
        return response
