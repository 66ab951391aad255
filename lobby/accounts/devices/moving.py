"""Takes a browser from the machine's bare address, which may change, to its .local name.

Cookies do not cross between the two, so a code holds them for the moment that it takes. Afterwards
both addresses have the same tokens, and so the same players.
"""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port, validate_host
from django.utils.crypto import salted_hmac

from lobby import limits
from lobby.accounts.devices import cookie, rows
from lobby.codes.addresses import is_bare_address
from lobby.models import SignInCode, User
from realtime.access.session_cookies import cookie_options, own_name
from realtime.access.session_store import session_of


def site_id() -> str:
    """Tells this site from one on another machine that answers to the same name."""
    return own_name("site")


def pack(request: HttpRequest) -> SignInCode | None:
    """None if the browser has nothing to take along."""
    own = map(own_name, ["invited", "watch", "places", "screen"])
    sent = {name: request.COOKIES.get(name, "") for name in (settings.LANGUAGE_COOKIE_NAME, *own)}
    cookies = {name: value for name, value in sent.items() if value and value.isprintable()}
    if here := rows.on_this_device(request):
        cookies[cookie.name()] = ".".join(["", *(row.token for row in here)])
    if not cookies:
        return None
    return SignInCode.objects.create(
        purpose=SignInCode.Purpose.MOVE, cookies=cookies, auth_hash=_phone(request)
    )


def players_in(code: SignInCode) -> list[User]:
    return list(User.objects.filter(devices__token__in=cookie.tokens(code.cookies)).distinct())


def is_own_move(request: HttpRequest, code: SignInCode) -> bool:
    """Whether this phone made the code, and came straight from the bare address.

    Otherwise, a link could sign in its sender's players where nobody had asked for them.
    """
    if code.auth_hash != _phone(request):
        return False
    try:
        host, port = split_domain_port(urlsplit(request.headers.get("Referer", "")).netloc)
    except ValueError:
        return False
    is_own = is_bare_address(host) and validate_host(host, settings.ALLOWED_HOSTS)
    return is_own and port == split_domain_port(request.get_host())[1]


def unpack(request: HttpRequest, response: HttpResponse, code: SignInCode) -> None:
    """Whoever was playing at the bare address goes on playing."""
    if not code.spend():
        return
    request.META[rows.BROUGHT] = cookie.tokens(code.cookies)
    session_of(request).move_to(rows.find_session(code.cookies))
    for name, value in code.cookies.items():
        if name != cookie.name() and name not in request.COOKIES:
            response.set_cookie(name, value, **cookie_options(request))


def _phone(request: HttpRequest) -> str:
    return salted_hmac("a moving phone", limits.address(request)).hexdigest()
