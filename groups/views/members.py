"""The list of members, adding children to it, and each member's page."""

from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_safe

from games.bidi import untranslated, with_names
from groups import roster
from groups.forms import ChildrenForm
from groups.models import Group, Member
from groups.models.groups import STILL_THERE
from groups.people import care, children, membership
from groups.people.lists import name_list
from groups.standings import results
from groups.views.base import (
    View,
    Visit,
    for_members,
    leader_action,
    member_action,
    member_or_404,
    only_for_leaders,
)
from lobby.accounts.devices import languages, players, rows
from lobby.accounts.views.base import player_of
from lobby.codes import qr
from lobby.codes.addresses import reachable_origin
from lobby.errors import RefusedError
from lobby.limits import Limit
from lobby.models import User

NEW_CHILDREN = Limit("children added", most=600, minutes=60)
JUST_ADDED = "just_added"
"""In the session: the members from the last list."""
UNDO_WITHIN = timedelta(minutes=10)


@require_http_methods(["GET", "HEAD", "POST"])
@for_members
def listing(request: HttpRequest, visit: Visit) -> HttpResponse:
    group = visit.group
    form = ChildrenForm(request.POST if request.method == "POST" else None, group)
    if form.is_bound and not visit.is_leader:
        return only_for_leaders(request, visit)
    if form.is_valid():
        try:
            return _add(request, group, form.cleaned_data["names"])
        except RefusedError as refusal:
            form.add_error("names", refusal.args[0])
    people = roster.everyone(group)
    context = visit.context | {"people": roster.active(people)}
    if visit.is_leader:
        link = reachable_origin(request) + group.link
        context |= {
            "people": [each for each in people if not each.member.left_at],
            "removed": [each for each in people if each.member.was_removed],
            "has_children": any(each.member.in_care for each in roster.active(people)),
            "form": form,
            "just_added": _just_added(request, people),
            "candidates": _candidates(request, group),
            "link": link if membership.link_works(group) else "",
            "qr": qr.as_svg(link),
        }
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    return render(request, "groups/members.html", context, status=status)


@transaction.atomic
def _add(request: HttpRequest, group: Group, reading: name_list.Reading) -> HttpResponse:
    added = children.add(results.catch_up(group.pk), reading.names, languages.chosen_here(request))
    NEW_CHILDREN.spend(request.user.pk, uses=len(added.new))
    if count := len(added.new):
        sentence = ngettext("%(count)s child added.", "%(count)s children added.", count)
        messages.success(request, sentence % {"count": count})
    if added.new and reading.guessed_column:
        note = _("The list had no headings, so the first column was taken for their first names.")
        messages.warning(request, note)
    sentences = {
        _("Here already: {names}. For another of the same name, add an initial."): added.known,
        _("Removed earlier, so not added: {names}."): added.removed,
    }
    for sentence, names in sentences.items():
        if names:
            listed = format_html_join(", ", "{}", ([untranslated(name)] for name in names))
            messages.warning(request, format_html(sentence, names=listed))
    if added.new:  # A double tap adds none.
        request.session[JUST_ADDED] = [each.pk for each in added.new]
    return redirect("group_members", group.code)


@leader_action
def undo_adding(request: HttpRequest, visit: Visit) -> HttpResponse:
    listed = _just_added(request, roster.everyone(visit.group))
    children.undo_adding(visit.group, [each.member.pk for each in listed])
    request.session.pop(JUST_ADDED, None)
    return redirect("group_members", visit.group.code)


def _just_added(request: HttpRequest, people: list[roster.Person]) -> list[roster.Person]:
    ids, since = request.session.get(JUST_ADDED, []), timezone.now() - UNDO_WITHIN
    return [each for each in people if each.member.pk in ids and each.member.joined_at > since]


def _candidates(request: HttpRequest, group: Group) -> list[User]:
    """Those whom the leader can already play as, and so can take in without asking."""
    here = [each.user for each in players.players(request)]
    guests = [each for each in here if each.is_guest and not each.in_care]
    return guests + children.of_other_groups(player_of(request), group)


@leader_action
def take_in(request: HttpRequest, visit: Visit) -> HttpResponse:
    for guest in _candidates(request, visit.group):
        if str(guest.pk) == request.POST.get("child"):
            children.take_in(visit.group, guest)
            done = with_names(_("{name} is in {group} now."), name=guest, group=visit.group)
            messages.success(request, done)
    return redirect("group_members", visit.group.code)


@member_action
def answer(request: HttpRequest, visit: Visit) -> HttpResponse:
    """A guest's, to a leader who has asked to look after them."""
    if visit.me.was_asked and children.may_be_asked(visit.me) and "yes" in request.POST:
        children.take_in(visit.group, visit.me.player)
    visit.me.change(was_asked=False)
    return redirect(visit.group)


@leader_action
def renew_link(request: HttpRequest, visit: Visit) -> HttpResponse:
    membership.renew_link(visit.group)
    messages.success(request, _("Here is a new link. The old one doesn't work any more."))
    return redirect(reverse("group_members", args=[visit.group.code], query={"link": "new"}))


@require_safe
@for_members
def page(request: HttpRequest, visit: Visit, user_id: int) -> HttpResponse:
    return render_member(request, visit, member_or_404(visit.group, user_id))


def render_member(
    request: HttpRequest, visit: Visit, member: Member, problem: str = ""
) -> HttpResponse:
    if (member.left_at or not member.player.is_active) and not visit.is_leader:
        raise Http404
    person = next(each for each in roster.everyone(visit.group) if each.member == member)
    context = visit.context | {"person": person, "member": member, "problem": problem}
    if visit.is_leader:
        context |= {
            "may_be_asked": children.may_be_asked(member),
            "may_remove": member != visit.me and membership.may_unseat(visit.me, member),
            "typed": request.POST.get("name", person.name),
        }
    if visit.is_leader and member.in_care:
        elsewhere = member.player.group_places.filter(STILL_THERE).exclude(pk=member.pk)
        context |= {
            "devices": rows.of_player(member.player),
            "elsewhere": elsewhere.select_related("group"),
            "is_shared": care.is_shared(member),
            "is_home": care.is_home(member),
        }
    status = HTTPStatus.BAD_REQUEST if problem else HTTPStatus.OK
    return render(request, "groups/member.html", context, status=status)


def change(do: Callable[[Group, Member], object]) -> View:
    """A button on a member's page."""

    @leader_action
    def view(request: HttpRequest, visit: Visit, user_id: int) -> HttpResponseBase:
        do(visit.group, member := member_or_404(visit.group, user_id))
        if member.left_at and not member.was_removed:
            return redirect("group_members", visit.group.code)
        return redirect("group_member", visit.group.code, user_id)

    return view


@leader_action
def remove(request: HttpRequest, visit: Visit, user_id: int) -> HttpResponse:
    group, member = visit.group, member_or_404(visit.group, user_id)
    if member == visit.me or not membership.may_unseat(visit.me, member):
        raise RefusedError(_("You can't remove yourself, or a leader who has led for longer."))
    membership.remove(group, member)
    if "renew" in request.POST:
        membership.renew_link(group)
    messages.success(request, with_names(_("{name} is removed."), name=member.name))
    return redirect("group_members", group.code)
