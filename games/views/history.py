from typing import cast

from django.contrib.auth import get_user_model
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.forms import HistoryFilter
from games.history import exports, listing, opponents, rivalry, stored_totals
from games.history.totals import Who
from games.models import BOTS, Match
from games.series import aliases

MATCHES_A_PAGE = 20
OPPONENTS_A_PAGE = 30


@require_safe
def match_history(request: HttpRequest) -> HttpResponse:
    if (user_id := request.user.pk) is None:
        return render(request, "games/history.html")
    totals = stored_totals.totals_of(user_id, with_results=False)
    met = get_user_model().objects.in_bulk(totals.opponent_ids)
    names = {user.get_username(): pk for pk, user in met.items()}
    labels = {pk: str(user) for pk, user in met.items()}
    form = HistoryFilter(request.GET, names, labels, aliases.met_by(user_id))
    if not form.is_valid():
        return render(request, "games/history.html", {"form": form}, status=400)
    wanted = form.cleaned_data
    matches = listing.find(
        totals, opponent_id=wanted["opponent"], result=wanted["result"], against=wanted["against"]
    )
    if form.chosen_aliases:
        tables = aliases.tables_against(user_id, form.chosen_aliases)
        theirs = set(Match.objects.filter(series__in=tables).values_list("pk", flat=True))
        matches = [pk for pk in matches if pk in theirs]
    page = Paginator(matches, MATCHES_A_PAGE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "runs": listing.runs(list(page), user_id)}
    level = wanted["against"] if wanted["against"] in dict(BOTS) else None
    if chosen := wanted["opponent"] or level:
        context["opponent"] = opponents.one_in(totals, chosen)
    return render(request, "games/history.html", context)


@require_safe
@login_required
def head_to_head(request: HttpRequest) -> HttpResponse:
    records = opponents.records(cast(int, request.user.pk))
    page = Paginator(list(records.items()), OPPONENTS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "opponents": opponents.named(page)}
    return render(request, "games/head_to_head.html", context)


@require_safe
@login_required
def rivalry_page(request: HttpRequest, who: Who) -> HttpResponse:
    """`who` is a user's id or a bot's level. Only someone who has played them learns the name."""
    user_id = cast(int, request.user.pk)
    opponent = opponents.one_in(stored_totals.totals_of(user_id, with_results=False), who)
    if not (opponent and (story := rivalry.between(user_id, who))):
        raise Http404
    return render(request, "games/rivalry.html", {"opponent": opponent, "story": story})


@require_safe
def export_json(request: HttpRequest) -> StreamingHttpResponse:
    user_id = request.user.pk
    matches = (listing.as_data(match, user_id) for match in listing.every_match(user_id))
    return exports.json_response(request, "speed-matches.json", "matches", matches)


@require_safe
def export_spreadsheet(request: HttpRequest, kind: str) -> StreamingHttpResponse:
    user_id = request.user.pk
    rows = (listing.as_row(match, user_id) for match in listing.every_match(user_id))
    return exports.SPREADSHEETS[kind](request, f"speed-matches.{kind}", listing.CSV_HEADINGS, rows)
