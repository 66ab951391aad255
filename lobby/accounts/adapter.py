"""django-allauth's adapter, changed so that a guest can sign up or in."""

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from lobby.accounts.devices import languages
from lobby.accounts.guests import whose_games
from lobby.accounts.guests.merge import merge_guest
from lobby.models import User


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": _(
            "That name and password don't go together. Check them both."
        )
    }

    def new_user(self, request: HttpRequest) -> User:
        """Signing up turns the guest into the account."""
        if guest := whose_games.signing_up(request):
            user = User.objects.get(pk=guest.pk)
            user.animal, user.colour = user.picture  # It may have gone with their old name.
            user.is_guest, user.was_guest, user.nickname = False, True, ""
            return user
        return User(language=languages.chosen_here(request))

    def login(self, request: HttpRequest, user: User) -> None:
        merge_guest(request, user)
        super().login(request, user)

    def is_safe_url(self, url: str) -> bool:
        """allauth raises on what it cannot parse, and takes a bare word for a route's name."""
        try:
            return url.startswith(("/", "http://", "https://")) and bool(super().is_safe_url(url))
        except ValueError:
            return False

    def add_message(self, *args: object, **kwargs: object) -> None:
        """The page that follows already shows who is signed in."""
