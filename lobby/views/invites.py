import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from lobby import guests, invites
from lobby.addresses import reachable_origin
from lobby.codes import clean_code
from lobby.forms import BotForm
from lobby.models import Invite


@require_safe
def find(request: HttpRequest) -> HttpResponse:
    """Where the front page's code box leads."""
    found = _invite(request.GET.get("code", ""))
    return redirect(found) if found else _unknown(request)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def invite(request: HttpRequest, code: str) -> HttpResponse:
    found = _invite(code)
    if found is None:
        return _unknown(request)
    if request.method == "POST" and found.is_open:
        found = invites.accept(found, guests.player_for(request))
    if table := _own_table(request, found):
        return redirect(table)
    if not found.is_open:
        return render(request, "lobby/invite_gone.html", {"invite": found}, status=410)
    if request.user != found.host:
        return render(request, "lobby/invite_join.html", {"invite": found})
    origin = settings.SPEED_PUBLIC_URL or reachable_origin(request.build_absolute_uri("/")[:-1])
    link = origin + found.get_absolute_url()
    qr = segno.make_qr(link, error="m").svg_inline(
        light="#fff", omitsize=True, title="QR code of the invite link"
    )
    return render(request, "lobby/invite_host.html", {"invite": found, "link": link, "qr": qr})


@require_POST
def seat_bot(request: HttpRequest, code: str) -> HttpResponse:
    found = _invite(code)
    if found is None or request.user != found.host:
        return _unknown(request)
    form = BotForm(request.POST)
    if form.is_valid():
        found = invites.accept(found, form.cleaned_data["level"])
    return redirect(_own_table(request, found) or found)


@require_safe
@never_cache
def status(request: HttpRequest, code: str) -> HttpResponse:
    found = _invite(code)
    return JsonResponse({"open": bool(found and found.is_open)})


def _invite(code: str) -> Invite | None:
    return Invite.objects.select_related("host").filter(code=clean_code(code)).first()


def _own_table(request: HttpRequest, found: Invite) -> str | None:
    seated = request.user.pk and request.user.pk in (found.host_id, found.accepted_by_id)
    return reverse("table", args=[found.series_id]) if found.series_id and seated else None


def _unknown(request: HttpRequest) -> HttpResponse:
    return render(request, "lobby/invite_gone.html", status=404)
