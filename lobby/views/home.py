from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.models import LEVELS, Series
from games.series import open_table
from lobby import guests, invites
from lobby.forms import BotForm


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    return _lobby_page(request)


@require_POST
def play_bot(request: HttpRequest) -> HttpResponse:
    form = BotForm(request.POST)
    if not form.is_valid():
        messages.error(request, str(form.errors["level"][0]))
        return _lobby_page(request, status=400)
    return redirect(open_table(guests.player_for(request).pk, form.cleaned_data["level"]))


@require_POST
def play_friend(request: HttpRequest) -> HttpResponse:
    return redirect(invites.create(guests.player_for(request)))


def _lobby_page(request: HttpRequest, status: int = 200) -> HttpResponse:
    tables: list[Series] = []
    if request.user.pk:
        unfinished = Q(matches__ended_at=None)  # Also true of a table with no match yet.
        tables = list(
            Series.objects.played_by(request.user.pk)
            .open()
            .filter(unfinished)
            .select_related("player_0", "player_1")
            .order_by("-created_at")[:3]
        )
    return render(request, "lobby/lobby.html", {"levels": LEVELS, "tables": tables}, status=status)
