"""A private site: who has been invited in.

A visitor's cookie holds the codes that they have shown. Each is looked up again whenever it is
needed, so it stops working when its invitation does.
"""

from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from lobby.accounts.access import welcome_links
from lobby.models import FriendLink, Invite, User, WelcomeLink
from realtime.access.privacy import is_private
from realtime.access.session_cookies import cookie_options, own_name

VISIT_LIFE = timedelta(days=1)
"""How long after opening an invite a visitor may still start playing, or sign up."""
REMEMBERED_CODES = 5
JUST_SHOWN = "speed.invited"
OLD_COOKIE_VALUE = "yes"
"""What 0.2.0 put in the cookie in place of a code."""

Check = Callable[[str], bool]

_other_checks: list[Check] = []


def invitation_check(check: Check) -> Check:
    """Registers `check(code)`, for an app that the lobby cannot import, whose codes invite too."""
    _other_checks.append(check)
    return check


def is_allowed_in(request: HttpRequest) -> bool:
    user = request.user
    if not is_private(request) or (isinstance(user, User) and is_admitted(user)):
        return True
    return came_by_invite(request)


def may_invite(host: User) -> bool:
    """On a home site any guest may, since they came from its own network or by an invite."""
    return host.is_active and (not settings.SPEED_PRIVATE or is_admitted(host))


def came_by_invite(request: HttpRequest) -> bool:
    return any(map(_is_invitation, _codes(request)))


def let_in(request: HttpRequest, code: str) -> None:
    """Remember a code or token that the visitor brought, if it is a valid invitation."""
    if is_private(request) and _is_invitation(code):
        request.META[JUST_SHOWN] = code


def admit_guest(request: HttpRequest) -> None:
    """Record that this guest was invited, so that they stay in after the invitation ends."""
    user = request.user
    if (
        isinstance(user, User)
        and user.is_guest
        and not user.was_invited
        and came_by_invite(request)
    ):
        user.change(was_invited=True)


def remember_invited(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """In a cookie and not a session, so that a chat app's preview of a link stores nothing."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if JUST_SHOWN in request.META:
            response.set_signed_cookie(
                own_name("invited"),
                "|".join(code for code in _codes(request) if code != OLD_COOKIE_VALUE),
                **cookie_options(request, VISIT_LIFE),
            )
        return response

    return middleware


def is_admitted(user: User) -> bool:
    return not user.is_guest or user.was_invited or Invite.objects.filter(accepted_by=user).exists()


def _codes(request: HttpRequest) -> list[str]:
    """The latest first."""
    remembered = request.get_signed_cookie(own_name("invited"), "", max_age=VISIT_LIFE) or ""
    codes = filter(None, [request.META.get(JUST_SHOWN), *remembered.split("|")])
    return [*dict.fromkeys(codes)][:REMEMBERED_CODES]


def _is_invitation(code: str) -> bool:
    if code == OLD_COOKIE_VALUE:
        return not WelcomeLink.objects.any_revoked()
    links = Invite.objects.open().filter(kind=Invite.Kind.LINK).select_related("host")
    if invite := links.filter(code=code).first():
        return may_invite(invite.host)
    if FriendLink.objects.working().filter(code=code, owner__is_active=True).exists():
        return True
    return welcome_links.works(code) or any(check(code) for check in _other_checks)
