"""Making, opening and withdrawing a link that makes two people friends."""

from datetime import timedelta
from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from lobby.accounts.access import private_site
from lobby.accounts.views.base import player_of
from lobby.codes import find_codes
from lobby.codes.addresses import reachable_origin
from lobby.friends import friends, links
from lobby.models import FriendLink
from lobby.models.friends import LINK_LENGTH
from lobby.models.users import has_account
from lobby.replies import wants_json
from lobby.views.access import account_action
from realtime.access.privacy import is_private
from realtime.access.session_cookies import cookie_options, own_name

TIME_TO_SIGN_UP = timedelta(hours=1)


@account_action(page="friends")
def make(request: HttpRequest) -> HttpResponse:
    link = links.make(player_of(request))
    if wants_json(request):
        return JsonResponse({"url": reachable_origin(request) + link.get_absolute_url()})
    messages.success(request, _("Here is a new link. The last one still works."))
    return redirect("friends")


@account_action(page="friends")
def withdraw(request: HttpRequest, code: str) -> HttpResponse:
    links.withdraw(player_of(request), FriendLink.objects.filter(code__in=_codes(code)))
    messages.success(request, _("That link doesn't work any more."))
    return redirect("friends")


@account_action(page="friends")
def withdraw_all(request: HttpRequest) -> HttpResponse:
    links.withdraw(player_of(request), FriendLink.objects.all())
    messages.success(request, _("None of your earlier links works any more."))
    return redirect("friends")


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def page(request: HttpRequest, code: str) -> HttpResponse:
    """`code` may have the rest of a message stuck to it."""
    link = FriendLink.objects.select_related("owner").filter(code__in=_codes(code)).first()
    user, cookie = request.user, own_name("friend_link")
    # The link whose button was pressed in this browser, before there was an account to befriend.
    pressed = request.get_signed_cookie(cookie, "", max_age=TIME_TO_SIGN_UP)
    if link and has_account(user) and (request.method == "POST" or pressed == link.code):
        links.use(link, user)
        link.refresh_from_db()
    if link and user == link.owner and not link.works:
        return redirect("friends")
    if not (link and links.is_shown_to(link, user.pk)):
        return render(request, "lobby/friend_link_gone.html", status=HTTPStatus.GONE)
    private_site.let_in(request, link.code)
    if request.method != "POST":
        return _link_page(request, link)
    if has_account(user):
        return redirect(link)
    form = "account_login" if "sign_in" in request.POST else "account_signup"
    response = redirect_to_login(link.get_absolute_url(), form)
    response.set_signed_cookie(cookie, link.code, **cookie_options(request, TIME_TO_SIGN_UP))
    return response


def _link_page(request: HttpRequest, link: FriendLink) -> HttpResponse:
    origin, user_id = reachable_origin(request), request.user.pk
    context = {
        "friend_link": link,
        "are_friends": user_id and friends.are_friends(link.owner_id, user_id),
        "origin": origin,
        "link": origin + link.get_absolute_url(),
        # A chat service fetches the preview, keeps it, and shows it wherever the link is sent on.
        "names_owner": not is_private(request),
    }
    return render(request, "lobby/friend_link.html", context)


def _codes(typed: str) -> list[str]:
    """They are too long to guess, so wrong ones are not counted."""
    return find_codes(f"/f/{typed}", LINK_LENGTH)
