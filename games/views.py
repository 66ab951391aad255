from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games import history
from games.models import Match, Series

MATCHES_A_PAGE = 20


@require_safe
@never_cache
def table(request: HttpRequest, table_id: UUID) -> HttpResponse:
    series = get_object_or_404(Series.objects.select_related("player_0", "player_1"), pk=table_id)
    if (seat := series.seat_of(request.user.pk)) is None:
        return render(request, "games/not_your_table.html", status=403)
    context = {
        "series": series,
        "seat": seat,
        "names": series.names,
        "bot_level": series.bot_level,
        "socket_path": f"/ws/t/{series.pk}/",
        "options": series.describe_options(series.names),
    }
    return render(request, "games/table.html", context)


@require_safe
def match_history(request: HttpRequest) -> HttpResponse:
    user_id = request.user.pk
    matches = history.matches_of(user_id) if user_id else Match.objects.none().order_by("pk")
    page = Paginator(matches, MATCHES_A_PAGE).get_page(request.GET.get("page"))
    rows = []
    for match in page:
        seat = match.series.seat_of(user_id) or 0
        rows.append(
            {
                "match": match,
                "opponent": match.series.names[1 - seat],
                "outcome": history.outcome(match, seat),
                "score": f"{match.score[seat]}\N{EN DASH}{match.score[1 - seat]}",
            }
        )
    return render(request, "games/history.html", {"page": page, "rows": rows})


@require_safe
def export_json(request: HttpRequest) -> HttpResponse:
    user_id = request.user.pk
    matches = [history.as_data(m, user_id) for m in history.matches_of(user_id)] if user_id else []
    return JsonResponse({"matches": matches})
