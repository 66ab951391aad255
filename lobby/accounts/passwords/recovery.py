"""Account recovery: by a recovery code, or by a link from an email or an admin."""

import textwrap
import unicodedata

from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.tokens import default_token_generator
from django.core import mail
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from lobby.accounts.names import accounts_signing_in_as
from lobby.codes import clean_code, make_code
from lobby.codes.addresses import reachable_origin
from lobby.models import User


def issue_code(user: User) -> str:
    """A new recovery code, which replaces the old one. Only its hash is kept."""
    code = "-".join(textwrap.wrap(make_code(12), 4))
    user.recovery_hash = make_password(clean_code(code))
    User.objects.filter(pk=user.pk).update(recovery_hash=user.recovery_hash)
    return code


def account_with_code(name: str, typed: str) -> User | None:
    accounts = [each for each in accounts_signing_in_as(name) if each.is_active]
    code = clean_code(unicodedata.normalize("NFKC", typed))
    if not accounts:
        make_password(code)  # Takes as long as a wrong code.
    return next((each for each in accounts if check_password(code, each.recovery_hash)), None)


def reset_link(request: HttpRequest, user: User) -> str:
    """It works for a day, or until the user signs in or changes their password or email."""
    origin = reachable_origin(request)
    token = default_token_generator.make_token(user)
    return origin + reverse("account_reset_by_link", args=[user.pk, token])


def account_with_link(user_id: int, token: str) -> User | None:
    account = User.objects.filter(pk=user_id, is_active=True, is_guest=False).first()
    return account if default_token_generator.check_token(account, token) else None


def reset_password(user: User, password: str) -> bool:
    """Use up the code or link that `user` was found by. False if another request just did."""
    unchanged = User.objects.filter(
        pk=user.pk, password=user.password, recovery_hash=user.recovery_hash
    )
    user.set_password(password)
    return bool(unchanged.update(password=user.password, recovery_hash=""))


def email_links(request: HttpRequest, address: str) -> None:
    """One email, with a link for each account at `address`. Raises `OSError` if it cannot go."""
    accounts = User.objects.filter(email__iexact=address, is_active=True, is_guest=False)
    links = [(user.username, reset_link(request, user)) for user in accounts.order_by("username")]
    # Connects for an unknown address too, so that an outage does not show which are known.
    with mail.get_connection() as connection:
        if links:
            body = render_to_string("account/reset_email.txt", {"links": links})
            subject = _("Choose a new password for Speed")
            mail.EmailMessage(subject, body, to=[address], connection=connection).send()
