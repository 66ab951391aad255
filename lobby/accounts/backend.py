from contextlib import nullcontext
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.hashers import make_password
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from lobby.accounts import rate_limits
from lobby.accounts.names import accounts_signing_in_as
from lobby.models import User


class NameBackend(ModelBackend):
    """Every sign-in passes through here, the admin's too, so this is where it is limited.

    An account that is switched off is returned, for the form to say so. It never gets a session.
    """

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        if not username or not password:
            return None
        with rate_limits.guessing("password", request, username) if request else nullcontext():
            accounts = accounts_signing_in_as(username)
            if not accounts:
                make_password(password)  # Takes as long as a wrong password.
            for account in accounts:
                if account.check_password(password):
                    return account
            raise PermissionDenied
