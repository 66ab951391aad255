"""Responses for an action that is posted either by a page's form or by the table's script."""

import html
from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.html import strip_tags


def wants_json(request: HttpRequest) -> bool:
    return request.get_preferred_type(["text/html", "application/json"]) == "application/json"


def as_json(message: str, status: int = HTTPStatus.OK) -> JsonResponse:
    return JsonResponse({"message": html.unescape(strip_tags(message))}, status=status)


def reply(request: HttpRequest, message: str, to: str, status: int = HTTPStatus.OK) -> HttpResponse:
    """Show `message` on the page `to`, or give it to the script that asked."""
    if wants_json(request):
        return as_json(message, status)
    level = messages.SUCCESS if status == HTTPStatus.OK else messages.ERROR
    messages.add_message(request, level, message)
    return redirect(to)
