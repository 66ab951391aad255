"""Pages for players who have signed up."""

from django.contrib.auth.decorators import user_passes_test
from django.http import HttpRequest

from lobby.models import User

account_required = user_passes_test(lambda user: isinstance(user, User) and not user.is_guest)


def account_of(request: HttpRequest) -> User:
    """The user, in a view that only someone signed in can reach."""
    assert isinstance(request.user, User)
    return request.user
