"""Speed as an app on the home screen: adding it, starting it, and having no connection.

Before iOS 17.2, an iPhone gives the app none of the browser's cookies. So the page that says how to
add it has a manifest whose start address holds a sign-in code.
"""

import re
from contextlib import suppress
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from lobby.accounts import rate_limits
from lobby.accounts.devices import codes
from lobby.codes import find_codes
from lobby.limits import TooManyError
from lobby.models import User

CODE_LIFE = timedelta(minutes=15)


@require_safe
@never_cache
def how_to_add(request: HttpRequest) -> HttpResponse:
    # An iPad says that it is a Mac. Android shares its cookies, and sends manifests to Google.
    is_apple = bool(re.search("iPhone|iPad|Macintosh", request.headers.get("User-Agent", "")))
    context: dict[str, object] = {"is_apple": is_apple, "minutes": CODE_LIFE.seconds // 60}
    if is_apple and isinstance(user := request.user, User) and user.may_use_codes:
        with suppress(TooManyError):
            rate_limits.SIGN_IN_CODES.spend(user.pk)
            context["start_code"] = codes.issue(user, CODE_LIFE).code
    return render(request, "lobby/home_screen.html", context)


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    query = {"code": found[0]} if (found := _codes_in(request)) else None
    start_url = reverse("start_app", query=query) if query else reverse("lobby")
    page = render_to_string("manifest.webmanifest", {"start_url": start_url})
    return HttpResponse(page, "application/manifest+json")


@require_safe
@never_cache
def start(request: HttpRequest) -> HttpResponse:
    """The app opens this every time, long after its code has gone."""
    if isinstance(user := request.user, User):
        if unused := user.sign_in_codes.filter(code__in=_codes_in(request), used_at=None):
            unused.delete()
    elif (code := codes.look_up(request, request.GET.get("code", ""))) and code.works:
        return redirect(code)
    return redirect("lobby")


@require_safe
@cache_control(no_cache=True)
def worker(request: HttpRequest) -> HttpResponse:
    """At the root, since a service worker sees only the pages below its own address."""
    return HttpResponse(render_to_string("lobby/worker.js"), "text/javascript")


@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    """The browser keeps it for whoever comes next, so it is rendered without the request."""
    return HttpResponse(render_to_string("lobby/offline.html"))


def _codes_in(request: HttpRequest) -> list[str]:
    return find_codes(request.GET.get("code", ""), codes.LENGTH)
