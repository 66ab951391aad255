from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from games import watching
from games.models import LEVELS, Series
from games.series import time_trials
from games.table.terms import Terms
from realtime.access.privacy import is_private


@require_safe
@never_cache
@gzip_page  # On a slow link, sending it whole would take as long as a round trip.
def table(request: HttpRequest, table_id: UUID) -> HttpResponse:
    series = get_object_or_404(Series.objects.select_related("player_0", "player_1"), pk=table_id)
    if (seat := series.seat_of(request.user.pk)) is None:
        viewer = watching.Viewer.of(request.user.pk, request.COOKIES)
        if watching.may_watch(series, viewer):
            return redirect("watch", series.pk)
        return render(request, "games/not_your_table.html", {"series": series}, status=403)
    if series.closed_at and (last := series.matches.order_by("number").last()) and last.voided_at:
        return redirect(last)  # The table's page would announce a voided win.
    context = {
        "series": series,
        "seat": seat,
        "names": series.names,
        "bot_level": series.bot_level,
        "socket_path": f"/ws/t/{series.pk}/",
        "options": series.terms,
        "terms": Terms.of(series.options),
        "levels": LEVELS if series.bot_level in dict(LEVELS) else None,
        "can_share": watching.can_share(series),
        "is_private": is_private(request),
        "exit_url": series.back_to or reverse("lobby"),
        "exit_label": _("Back to the room") if series.back_to else _("Back to the lobby"),
    }
    if series.solo:
        handler = time_trials.handler
        return render(request, handler.template, context | handler.context(series))
    return render(request, "games/table.html", context)
