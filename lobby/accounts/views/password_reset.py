"""Choosing a new password without the old one."""

import logging
from http import HTTPStatus
from typing import Any

from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from games.bidi import with_names
from lobby import limits
from lobby.accounts import forms, rate_limits
from lobby.accounts.passwords import code_notice, recovery
from lobby.accounts.views.base import FormPage
from lobby.models import User

logger = logging.getLogger(__name__)


class ResetPage(FormPage):
    def reset(self, account: User, password: str) -> HttpResponse:
        request = self.request
        with transaction.atomic():  # The code or link is used up only if the sign-in works.
            if not recovery.reset_password(account, password):
                raise ValidationError(_("The password was changed a moment ago. Try signing in."))
            response: HttpResponse = perform_login(request, account, redirect_url=self.next_url)
        code_notice.issue_and_show(request, response, account)
        messages.success(request, _("Your new password is saved. You have a new code too."))
        return response


class ByCodeView(ResetPage):
    form_class = forms.RecoveryCodeForm
    template_name = "account/reset_by_code.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        email_url = settings.SPEED_SENDS_EMAIL and reverse("account_reset_by_email")
        return {**super().get_context_data(**kwargs), "email_url": email_url}

    def form_valid(self, form: forms.RecoveryCodeForm) -> HttpResponse:
        return self.reset(form.account(), form.cleaned_data["password1"])


class ByLinkView(ResetPage):
    form_class = forms.NewPasswordForm
    template_name = "account/reset_by_link.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        account = recovery.account_with_link(kwargs["user_id"], kwargs["token"])
        if account is None:
            rate_limits.WRONG_LINKS.spend(limits.address(request))
            return render(request, "account/reset_link_gone.html", status=HTTPStatus.GONE)
        self.account = account
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: forms.NewPasswordForm) -> HttpResponse:
        return self.reset(self.account, form.cleaned_data["password1"])


class ByEmailView(FormPage):
    form_class = forms.ResetEmailForm
    template_name = "account/reset_by_email.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not settings.SPEED_SENDS_EMAIL:
            raise Http404
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: forms.ResetEmailForm) -> HttpResponse:
        inbox = form.cleaned_data["email"].lower()
        limits.spend_all(
            {
                rate_limits.EMAILS_BY_BROWSER: limits.browser(self.request),
                rate_limits.EMAILS_BY_ADDRESS: limits.address(self.request),
                rate_limits.EMAILS_TO_INBOX: inbox,
            }
        )
        try:
            recovery.email_links(self.request, inbox)
        except (OSError, ValueError) as error:  # ValueError: an address that SMTP cannot spell.
            logger.warning("A password email was not sent: %r", error)
            rate_limits.EMAILS_TO_INBOX.refund(inbox)
            raise ValidationError(
                _("We could not send the email. Try again later, or use your recovery code.")
            ) from error
        messages.success(
            self.request,
            with_names(
                _("If an account has the address {inbox}, a link is on its way. Look in spam too."),
                inbox=inbox,
            ),
        )
        return redirect("account_reset_by_email")
