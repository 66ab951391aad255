"""Signing in on another device with a code, and signing devices out."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from games.bidi import with_names
from lobby.accounts import rate_limits
from lobby.accounts.access import barriers
from lobby.accounts.devices import codes, players, rows
from lobby.accounts.views.base import for_players, player_of
from lobby.codes import qr
from lobby.codes.addresses import reachable_origin
from lobby.models import SignInCode
from lobby.models.devices import CODE_LIFE
from lobby.replies import as_json, wants_json

SHOWN = "sign_in_code"
"""In the session: the code that its page shows."""


@require_http_methods(["GET", "HEAD", "POST"])
@for_players
def link(request: HttpRequest) -> HttpResponse:
    barriers.check_may_meet_strangers(request)  # One could talk a child out of a code.
    user = player_of(request)
    if request.method == "POST" and user.may_use_codes:
        rate_limits.SIGN_IN_CODES.spend(user.pk)
        made = codes.issue(user)
        if wants_json(request):
            return JsonResponse({"code": made.code, "url": url_of(request, made)})
        # Its page would no longer say if the last one was used.
        user.sign_in_codes.filter(code=request.session.get(SHOWN, ""), used_at=None).delete()
        request.session[SHOWN] = made.code
        return redirect("account_link")
    code = user.sign_in_codes.filter(code=request.session.get(SHOWN, "")).first()
    status = HTTPStatus.FORBIDDEN if request.method == "POST" else HTTPStatus.OK
    if status != HTTPStatus.OK and wants_json(request):
        return as_json(_("Admins always sign in with their password."), status)
    return render(request, "account/link.html", shown(request, code), status=status)


def shown(request: HttpRequest, code: SignInCode | None) -> dict[str, object]:
    """For a page that shows a code."""
    return {
        "code": code,
        "qr": code and qr.as_svg(url_of(request, code)),
        "origin": reachable_origin(request),
        "minutes": CODE_LIFE.seconds // 60,
    }


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
@never_cache
def use_code(request: HttpRequest) -> HttpResponse:
    """A GET only says whose code it is."""
    typed = (request.POST if request.method == "POST" else request.GET).get("code", "")
    if not typed and request.method != "POST":
        return render(request, "account/played_before.html")
    code = codes.look_up(request, typed)
    problem = _("We don't know that code. Check it and try again.")
    if code and code.used_at and code.user == request.user:
        return redirect("lobby")  # A double tap, or the Back button.
    if code and not players.has_room(request, code.user):
        problem = str(players.FULL)
    elif code and code.works and request.method != "POST":
        return render(request, "account/use_code.html", {"code": code})
    elif code and codes.use(request, code):
        return redirect("lobby")
    elif code:
        problem = _("That code has been used, or is too old. Ask for a new one.")
    status = HTTPStatus.GONE if code else HTTPStatus.NOT_FOUND
    context = {"problem": problem, "typed": typed}
    return render(request, "account/played_before.html", context, status=status)


@require_POST
@for_players
def sign_out(request: HttpRequest, device_id: int) -> HttpResponse:
    """Another device. This one has Sign out, and for a guest, a warning first."""
    others = player_of(request).devices.exclude(session_key=request.session.session_key)
    if row := others.filter(pk=device_id).first():
        rows.sign_out(row)
        done = with_names(_("{device} is signed out."), device=row.kind or _("Unknown device"))
        messages.success(request, done)
    return redirect("account")


def url_of(request: HttpRequest, code: SignInCode) -> str:
    return reachable_origin(request) + code.get_absolute_url()
