from http import HTTPStatus
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lobby.accounts import first_admin
from lobby.accounts.devices import players
from lobby.accounts.forms.first_admin import FirstAdminForm
from lobby.accounts.views.base import FormPage


class FirstAdminView(FormPage):
    form_class = FirstAdminForm
    template_name = "account/first_admin.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not (code := first_admin.working_code(request.GET.get("code", ""))):
            if request.user.is_staff:
                return redirect("admin:index")
            context = {"is_needed": first_admin.is_needed()}
            return render(request, "account/first_admin_gone.html", context, status=HTTPStatus.GONE)
        self.code = code
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: FirstAdminForm) -> HttpResponse:
        with transaction.atomic():
            if not self.code.spend():
                raise ValidationError(_("This link doesn't work any more"))
            players.switch_to(self.request, form.save())
        return redirect("admin:index")
