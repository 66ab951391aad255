"""Who's playing: switching between the players of one device, adding one and removing one."""

from http import HTTPStatus
from typing import Any

from allauth.account.utils import get_next_redirect_url
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from games.bidi import with_names
from games.models import Series
from lobby.accounts import guests
from lobby.accounts.access import barriers
from lobby.accounts.devices import players, rows
from lobby.accounts.forms.players import NewPlayerForm
from lobby.accounts.guests import belongings
from lobby.accounts.names import MAX_TYPED_LENGTH
from lobby.accounts.views.base import FormPage
from lobby.models import Device, User


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def switch(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    if not (player := players.called(request, request.POST.get("name", "")[:MAX_TYPED_LENGTH])):
        return _unknown(request)
    players.switch_to(request, player.user)
    # Someone is waiting there, and the time away is running.
    table = _match_with_a_person(player.user)
    going_to = get_next_redirect_url(request) or (table and table.get_absolute_url())
    return HttpResponseRedirect(going_to or "/")


class NewPlayerView(FormPage):
    form_class = NewPlayerForm
    template_name = "account/new_player.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        barriers.check_may_add_player(request)
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: NewPlayerForm) -> HttpResponse:
        guests.add_to_device(self.request, form.cleaned_data["nickname"])
        return HttpResponseRedirect(self.next_url or "/")


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def remove(request: HttpRequest, device_id: int) -> HttpResponse:
    """A GET says what would be lost. By id, since a name can pass to another player."""
    player = next((each for each in players.players(request) if each.device.pk == device_id), None)
    if player is None:
        return redirect("account_switch")
    if request.method == "POST":
        players.remove(request, player)
        done = with_names(_("{name} is no longer on this device."), name=player.name)
        messages.success(request, done)
        return redirect("account_switch")
    context = {
        "player": player,
        "belongings": belongings.of(player.user),
        "elsewhere": [row for row in rows.of_player(player.user) if row != player.device],
    }
    return render(request, "account/remove_player.html", context)


@require_POST
def remember(request: HttpRequest) -> HttpResponse:
    for player in players.players(request):
        if player.is_playing and not player.user.has_powers:
            Device.objects.filter(pk=player.device.pk).update(is_remembered=True)
    return redirect("account_switch")


def _page(request: HttpRequest, status: int = HTTPStatus.OK) -> HttpResponse:
    listed = players.players(request)
    playing = next((player for player in listed if player.is_playing), None)
    context = {
        "players": listed,
        "playing": playing,
        "in_play": playing and _match_with_a_person(playing.user),
        "next": get_next_redirect_url(request),
    }
    return render(request, "account/switch.html", context, status=status)


def _unknown(request: HttpRequest) -> HttpResponse:
    messages.error(request, _("Nobody by that name is on this device. They may need to sign in."))
    return _page(request, HTTPStatus.NOT_FOUND)


def _match_with_a_person(user: User) -> Series | None:
    under_way = Series.objects.open_for(user.pk).filter(
        bot_level="", solo=False, matches__isnull=False, matches__ended_at=None
    )
    return under_way.order_by("created_at").last()
