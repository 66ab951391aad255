"""django-allauth, fitted to guests: signing up turns the guest into the account."""

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from lobby.models import User


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def new_user(self, request: HttpRequest) -> User:
        if isinstance(request.user, User) and request.user.is_guest:
            guest = User.objects.get(pk=request.user.pk)
            guest.is_guest = False
            return guest
        return User()

    def add_message(self, *args: object, **kwargs: object) -> None:
        """The page that follows already shows who is signed in."""
