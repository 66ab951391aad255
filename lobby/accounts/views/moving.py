"""The three requests of a move to the .local name. move.js makes them."""

from allauth.account.utils import get_next_redirect_url
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from lobby import limits
from lobby.accounts import rate_limits
from lobby.accounts.devices import moving
from lobby.codes.addresses import local_origin
from lobby.models import SignInCode


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def move(request: HttpRequest) -> HttpResponse:
    """A GET, at the .local name, says which site this is. A POST gives the way there."""
    if request.method != "POST":
        headers = {"Access-Control-Allow-Origin": "*"}
        return JsonResponse({"site": moving.site_id()}, headers=headers)
    if (origin := local_origin(request)) is None:
        raise Http404
    rate_limits.MOVES.spend(limits.address(request))
    path = _path(request)
    if code := moving.pack(request):
        path = reverse("account_arrive", query={"code": code.code, "next": path})
    return JsonResponse({"url": origin + path})


@require_http_methods(["GET", "POST"])
@never_cache
def arrive(request: HttpRequest) -> HttpResponse:
    response = HttpResponseRedirect(_path(request))
    if code := SignInCode.working(SignInCode.Purpose.MOVE, request.GET.get("code", "")):
        if not (request.method == "POST" or moving.is_own_move(request, code)):
            return render(request, "account/arrive.html", {"brought": moving.players_in(code)})
        moving.unpack(request, response, code)
    return response


def _path(request: HttpRequest) -> str:
    path: str = get_next_redirect_url(request) or ""
    return path if path.startswith("/") and not path.startswith("//") else "/"
