"""The spectator's page, and a player's link to it."""

from http import HTTPStatus
from urllib.parse import urlencode
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games import watching
from games.models import Series, WatchLink
from games.models.links import LINK_FIELD
from games.names import BOT_NAMES
from games.replays import sharing
from games.rules.pairs import Pair
from games.table.terms import Terms
from games.watching import Viewer
from realtime.access.session_cookies import cookie_options

COOKIE_AGE_S = 7 * 24 * 3600


@require_safe
@never_cache
def watch(request: HttpRequest, table_id: UUID) -> HttpResponse:
    series = Series.objects.select_related("player_0", "player_1").filter(pk=table_id).first()
    viewer = Viewer.of(request.user.pk, request.COOKIES, request.GET.get(LINK_FIELD, ""))
    if series is None:
        return render(request, "games/watch/refused.html", status=HTTPStatus.NOT_FOUND)
    if not watching.may_watch(series, viewer):
        if series.seat_of(request.user.pk) is not None:
            return redirect(series)
        return render(request, "games/watch/refused.html", status=HTTPStatus.FORBIDDEN)
    link = watching.working_links().filter(series=series, token__in=viewer.tokens).first()
    query = f"?{urlencode({LINK_FIELD: link.token})}" if link else ""
    context = {
        "series": series,
        "names": (names := _names(request, series, viewer)),
        "shows_pictures": names == series.names,
        "terms": Terms.of(series.options),
        "socket_path": f"/ws/t/{series.pk}/watch/{query}",
        # A rematch may be against another level.
        "bot_names": {level.value: str(name) for level, name in BOT_NAMES.items()},
    }
    response = render(request, "games/watch/page.html", context)
    response["X-Robots-Tag"] = "noindex"
    if link:
        response.set_cookie(
            watching.cookie_name(),
            ".".join(viewer.tokens),
            **cookie_options(request, COOKIE_AGE_S),
        )
    return response


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def share_table(request: HttpRequest, table_id: UUID) -> HttpResponse:
    series, seat = _own_table(request, table_id)
    if request.method == "POST":
        return _link_as_json(request, watching.share(series, seat))
    return _link_as_json(request, watching.working_links().filter(series=series).first())


@require_POST
def unshare_table(request: HttpRequest, table_id: UUID) -> HttpResponse:
    watching.stop(_own_table(request, table_id)[0])
    return _link_as_json(request, None)


def _own_table(request: HttpRequest, table_id: UUID) -> tuple[Series, int]:
    series = get_object_or_404(Series, pk=table_id)
    if (seat := series.seat_of(request.user.pk)) is None or not watching.can_share(series):
        raise Http404
    return series, seat


def _link_as_json(request: HttpRequest, link: WatchLink | None) -> JsonResponse:
    # `games` cannot import `lobby`, so a template calls its `reachable_url` tag.
    url = link and render_to_string("games/watch/url.txt", {"link": link}, request).strip()
    return JsonResponse({"url": url})


def _names(request: HttpRequest, series: Series, viewer: Viewer) -> Pair[str]:
    names = sharing.names_for(request, series.names, series.bot_level)
    if names != series.names and watching.is_allowed_by_an_app(series, viewer):
        return series.names
    return names
