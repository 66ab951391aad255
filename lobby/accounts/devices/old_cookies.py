"""The cookies that 0.2.0 gave out. The first page turns them into a device cookie."""

from collections.abc import Mapping

from django.core import signing
from django.db.models import Q
from django.http import HttpRequest, HttpResponseBase
from django.utils.crypto import salted_hmac

from games.models.links import TOKEN_LENGTH
from lobby.accounts.devices.kinds import kind_of
from lobby.models import Device, User
from realtime.access.session_cookies import own_name


def names_in(cookies: Mapping[str, str]) -> list[str]:
    return [name for name in map(own_name, ["session", "viewer", "aside"]) if name in cookies]


def spare_session_key(cookies: Mapping[str, str]) -> str:
    return cookies.get(own_name("session"), "")


def set_aside(request: HttpRequest) -> Device | None:
    """The guest who was left behind here, or the player who was banned here."""
    if not (user_id := request.get_signed_cookie(own_name("aside"), None)):
        return None
    value = request.COOKIES[own_name("aside")]
    user = User.objects.filter(Q(is_guest=True) | Q(is_active=False), pk=user_id).first()
    # One who joined after it was signed has been given that id again, after a restore.
    if user is None or int(user.date_joined.timestamp()) > signing.b62_decode(value.split(":")[1]):
        return None
    return row_for(request, value, user=user, auth_hash=user.get_session_auth_hash())


def row_for(request: HttpRequest, old_cookie: str, **fields: object) -> Device:
    """Its token is not random, so that two requests with one cookie make one row."""
    token = salted_hmac("token for an old cookie", old_cookie).hexdigest()[:TOKEN_LENGTH]
    fields["kind"] = kind_of(request)
    return Device.objects.get_or_create(token=token, defaults=fields)[0]


def keep_choices(user: User, language: str, session: Mapping[str, object]) -> None:
    """0.2.0 kept these for the browser. They go to whoever was playing there."""
    user.change(
        language=user.language or language,
        last_level=user.last_level or session.get("bot_level", ""),
        last_terms=session.get("terms") if user.last_terms is None else user.last_terms,
    )


def delete(request: HttpRequest, response: HttpResponseBase) -> None:
    for name in names_in(request.COOKIES):
        response.delete_cookie(name, samesite="Lax")
