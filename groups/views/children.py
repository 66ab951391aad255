"""What a leader does for one child. None of it works on any other member."""

from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games.bidi import with_names
from groups import roster
from groups.models import Member
from groups.people import cards, care, children, membership
from groups.standings import results
from groups.views.base import View, Visit, for_leaders, leader_action, member_or_404, refused
from groups.views.members import render_member
from lobby.accounts import rate_limits
from lobby.accounts.devices import codes, rows
from lobby.accounts.forms import ConfirmForm
from lobby.accounts.views import account, devices
from lobby.codes import qr
from lobby.codes.addresses import reachable_origin
from lobby.errors import RefusedError
from lobby.replies import wants_json


def for_child(view: View) -> View:
    """Inside `for_leaders` or `leader_action`. `view` is given the child in place of their id."""

    @wraps(view)
    def wrapper(request: HttpRequest, visit: Visit, user_id: int, **route: Any) -> HttpResponseBase:
        child = member_or_404(visit.group, user_id)
        if not (child.in_care and child.player.in_care and child.player.is_active):
            reason = _("That is only for a child whom this group looks after.")
            return refused(request, visit, reason, HTTPStatus.FORBIDDEN)
        return view(request, visit, child, **route)

    return wrapper


@require_http_methods(["GET", "HEAD", "POST"])
@for_leaders
@for_child
def link(request: HttpRequest, visit: Visit, child: Member) -> HttpResponse:
    """A POST makes a code, and the page shows the latest."""
    leader = visit.me.player
    if request.method == "POST":
        rate_limits.SIGN_IN_CODES.spend(child.user_id)
        made = codes.issue(child.player, leader=leader)
        if wants_json(request):
            return JsonResponse({"code": made.code, "url": devices.url_of(request, made)})
        return redirect("group_child_link", visit.group.code, child.user_id)
    code = child.player.sign_in_codes.filter(leader=leader).exclude(purpose=cards.CARD).last()
    context = visit.context | devices.shown(request, code) | {"child": child.player}
    return render(request, "groups/code.html", context)


@require_safe
@for_leaders
def sheet(request: HttpRequest, visit: Visit, user_id: int | None = None) -> HttpResponse:
    """Everyone's cards, or one child's."""
    with transaction.atomic():
        people = roster.of(results.catch_up(visit.group.pk))
        wanted = [
            each for each in people if each.member.in_care and user_id in (None, each.user.pk)
        ]
        made = cards.of(wanted, visit.me.player)
    shown = [(person, card, qr.as_svg(devices.url_of(request, card))) for person, card in made]
    context = {"cards": shown, "site": reachable_origin(request).partition("://")[2]}
    return render(request, "groups/cards.html", visit.context | context)


@leader_action
@for_child
def replace_card(request: HttpRequest, visit: Visit, child: Member) -> HttpResponse:
    cards.withdraw(visit.group, child.player)
    if "sign_out" in request.POST:
        rows.sign_out_everywhere(child.player)
    messages.success(request, _("Here is a new card. The old one doesn't work any more."))
    return redirect("group_card", visit.group.code, child.user_id)


@leader_action
@for_child
def rename(request: HttpRequest, visit: Visit, child: Member) -> HttpResponse:
    try:
        children.rename(visit.group, child, request.POST.get("name", ""))
    except RefusedError as refusal:
        return render_member(request, visit, child, refusal.args[0])
    return _done(request, child, _("The new name is saved."))


@leader_action
@for_child
def sign_out(request: HttpRequest, visit: Visit, child: Member) -> HttpResponse:
    rows.sign_out_everywhere(child.player)
    return _done(request, child, _("{name} is signed out everywhere. Their card still works."))


@leader_action
def sign_out_all(request: HttpRequest, visit: Visit) -> HttpResponse:
    for child in visit.group.members.filter(in_care=True).select_related("user"):
        rows.sign_out_everywhere(child.player)
    messages.success(request, _("All the children are signed out. Their cards still work."))
    return redirect("group_settings", visit.group.code)


@leader_action
@for_child
def allow(request: HttpRequest, visit: Visit, child: Member, **choices: bool) -> HttpResponse:
    children.allow(child, **choices)
    return redirect("group_member", visit.group.code, child.user_id)


@require_POST
@for_leaders
@for_child
@transaction.atomic
def withdraw(request: HttpRequest, visit: Visit, child: Member, group_id: int) -> HttpResponse:
    """Only the other group is locked, since nothing changes in this one."""
    if not care.is_home(child):
        reason = _("Only the group that has looked after them longest can do that.")
        return refused(request, visit, reason, HTTPStatus.FORBIDDEN)
    for place in child.player.group_places.filter(group=group_id).exclude(pk=child.pk):
        membership.withdraw(results.catch_up(group_id), place)
    return redirect("group_member", visit.group.code, child.user_id)


@require_safe
@for_leaders
@for_child
def data(request: HttpRequest, visit: Visit, child: Member) -> HttpResponse:
    return account.data_file(child.player, f"speed-{child.name}.json")


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
@for_leaders
@for_child
def delete(request: HttpRequest, visit: Visit, child: Member) -> HttpResponse:
    """A name that was never used needs no password."""
    is_post = request.method == "POST"
    form = ConfirmForm(request.POST if is_post else None, request=request, user=visit.me.player)
    if not child.player.last_login:
        form.fields.clear()
    if form.is_valid():
        done = with_names(_("{name} is deleted."), name=child.name)
        try:
            children.delete(child)
        except RefusedError as refusal:
            return refused(request, visit, refusal.args[0], HTTPStatus.CONFLICT)
        messages.success(request, done)
        return redirect("group_members", visit.group.code)
    context = visit.context | {"form": form, "child": child.player}
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    return render(request, "groups/delete_child.html", context, status=status)


def _done(request: HttpRequest, child: Member, sentence: str) -> HttpResponse:
    messages.success(request, with_names(sentence, name=child.name))
    return redirect("group_member", child.group.code, child.user_id)
