"""The link by which people join, and by which a leader brings children from another group."""

from http import HTTPStatus

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from games.bidi import with_names
from groups.models import Group
from groups.people import children, membership
from groups.standings import results
from lobby.accounts import guests
from lobby.accounts.access import barriers, private_site
from lobby.accounts.forms.players import NicknameForm
from lobby.codes import find_codes
from lobby.errors import RefusedError
from lobby.limits import Limit
from lobby.models import User
from lobby.models.friends import LINK_LENGTH
from lobby.models.users import has_account

JOINS = Limit("groups joined", most=60, minutes=60)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def page(request: HttpRequest, code: str) -> HttpResponse:
    """`code` may have the rest of a message stuck to it. It is too long to guess."""
    group = Group.objects.filter(link_code__in=find_codes(f"/j/{code}", LINK_LENGTH)).first()
    if not (group and membership.link_works(group)):
        return render(request, "groups/link_gone.html", status=HTTPStatus.GONE)
    user = request.user if isinstance(request.user, User) else None
    is_member = bool(user and group.members.current().filter(user=user).exists())
    own_children = children.of_other_groups(user, group) if has_account(user) else []
    if is_member and not own_children:
        return redirect(group)
    if user and user.in_care:
        raise barriers.BarredError(barriers.Barrier.IN_CARE)
    private_site.let_in(request, group.link_code)

    needs_name = not user or (user.is_guest and not user.nickname)
    form = NicknameForm(request.POST if request.method == "POST" else None, request=request)
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    if form.is_valid():
        try:
            if "child" in request.POST:
                return _bring(request, group, own_children)
            return _join(request, group, form.cleaned_data["nickname"] if needs_name else "")
        except RefusedError as refusal:
            messages.error(request, refusal.args[0])
            status = HTTPStatus.CONFLICT
    context = {
        "group": group,
        "group_link": group.link,
        "leaders": group.members.leaders().select_related("user"),
        "is_member": is_member,
        "form": form if needs_name else None,
        "own_children": own_children,
    }
    response = render(request, "groups/join.html", context, status=status)
    response["X-Robots-Tag"] = "noindex"
    return response


def _join(request: HttpRequest, group: Group, nickname: str) -> HttpResponse:
    if request.user.is_anonymous:  # So that someone who is turned away is not made a guest.
        membership.check_room_for(group, 1)
    user = guests.player_for(request)
    JOINS.spend(user.pk)
    with transaction.atomic():
        if nickname:
            user.nickname = nickname
            user.save(update_fields=["nickname"])
        membership.join(results.catch_up(group.pk), user)
    return redirect(group)


@transaction.atomic
def _bring(request: HttpRequest, group: Group, own_children: list[User]) -> HttpResponse:
    for child in own_children:
        if str(child.pk) == request.POST["child"]:
            membership.join(locked := results.catch_up(group.pk), child)
            children.take_in(locked, child)
            done = with_names(_("{name} is in {group} now."), name=child, group=group)
            messages.success(request, done)
    return redirect(group.link)
