from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.models.matches import IMPLAUSIBLE_MS
from realtime.db.query_timeout import long_queries
from realtime.db.sql_table_locks import wait_for_tables
from stats import forms, report


@admin.site.admin_view
@require_safe
@permission_required("games.view_match", raise_exception=True)
def dashboard(request: HttpRequest) -> HttpResponse:
    wait_for_tables()
    return _dashboard(request)


@long_queries()
def _dashboard(request: HttpRequest) -> HttpResponse:
    has_simulated = report.has_simulated_play()
    asked = request.GET.dict()
    if not asked.keys() & {"start", "end"}:
        asked |= forms.last_days(forms.USUAL_DAYS)
    # A site with nothing else to show starts with the box ticked.
    if "simulated" not in asked and has_simulated and not report.has_real_play():
        asked["simulated"] = "on"
    form = forms.RangeForm(asked)
    context = {
        **admin.site.each_context(request),
        "title": "Stats",
        "form": form,
        "presets": forms.presets(),
        "has_simulated": has_simulated,
        "live": report.live_now(),
    }
    if not form.is_valid():
        return render(request, "stats/dashboard.html", context, status=400)
    context |= {
        "report": report.Report(form.span, simulated=form.cleaned_data["simulated"]),
        "implausible_ms": IMPLAUSIBLE_MS,
        "min_implausible_rounds": report.MIN_IMPLAUSIBLE_ROUNDS,
        "max_suspects": report.MAX_SUSPECTS,
    }
    return render(request, "stats/dashboard.html", context)
