"""What a player chooses once, and finds again on any device."""

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.decorators import method_decorator
from django.views import i18n
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from lobby.accounts.forms.players import PictureForm
from lobby.accounts.views.base import FormPage, for_players, player_of
from lobby.models import User

TABLE_SETTINGS = ("sound", "hints", "reactions", "leftHanded", "onRelease", "taught")


@method_decorator(for_players, name="dispatch")
class PictureView(FormPage):
    form_class = PictureForm
    template_name = "account/picture.html"

    def get_initial(self) -> dict[str, Any]:
        return player_of(self.request).picture._asdict()

    def form_valid(self, form: PictureForm) -> HttpResponse:
        player_of(self.request).change(**form.cleaned_data)
        return HttpResponseRedirect(self.next_url or "/")


@csrf_exempt  # So that it works on any page. A post from another site brings no session.
@require_POST
def set_language(request: HttpRequest) -> HttpResponse:
    language = request.POST.get("language", "")
    if isinstance(request.user, User) and language in dict(settings.LANGUAGES):
        request.user.change(language=language)
    return i18n.set_language(request)


@require_POST
def set_table_settings(request: HttpRequest) -> HttpResponse:
    sent = {name: request.POST[name] for name in TABLE_SETTINGS if name in request.POST}
    if not isinstance(request.user, User):
        return HttpResponse(status=HTTPStatus.FORBIDDEN)
    if not sent or not {*sent.values()} <= {"true", "false"}:
        reason = f"Send true or false for any of: {', '.join(TABLE_SETTINGS)}."
        return HttpResponse(reason, "text/plain", HTTPStatus.BAD_REQUEST)
    chosen = {name: value == "true" for name, value in sent.items()}
    with transaction.atomic():
        for user in User.objects.lock(request.user):
            user.change(table_settings=(user.table_settings or {}) | chosen)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)
