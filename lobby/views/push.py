"""Turning notifications on and off, for the player on this browser. All answer in JSON."""

from http import HTTPStatus

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.request import split_domain_port
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from lobby.accounts.devices import rows
from lobby.accounts.views.base import for_players
from lobby.models import PushSubscription
from lobby.push import keys
from lobby.push.forms import SubscriptionForm
from lobby.replies import as_json


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@for_players
def subscribe(request: HttpRequest) -> HttpResponse:
    """A GET gives the key to subscribe with."""
    if not request.is_secure() or (device := rows.playing_here(request)) is None:
        raise Http404
    if request.method != "POST":
        return JsonResponse({"key": keys.site_key().public})
    form = SubscriptionForm(request.POST)
    if not form.is_valid():
        field, errors = next(iter(form.errors.items()))
        return JsonResponse({"message": errors[0], "field": field}, status=HTTPStatus.BAD_REQUEST)
    fields = {"language": get_language(), "site": split_domain_port(request.get_host())[0]}
    PushSubscription.objects.update_or_create(device=device, defaults=form.cleaned_data | fields)
    return as_json(_("Notifications are on."))


@require_POST
@for_players
def unsubscribe(request: HttpRequest) -> HttpResponse:
    PushSubscription.objects.filter(device=rows.playing_here(request)).delete()
    return as_json(_("Notifications are off."))
