"""Opening a game night, and answering the call to one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from groups.nights import evenings
from groups.standings import attendance
from groups.views.base import Visit, member_action
from lobby.errors import RefusedError
from lobby.limits import Limit
from rooms.forms import TermsForm
from rooms.people import hosting, members
from rooms.tournaments.state import State
from rooms.views.actions import JOINS
from rooms.views.opening import ROOMS_BY_HOST

CALLS = Limit("calls to a game night", most=30, minutes=10)


@member_action
def open_or_call(request: HttpRequest, visit: Visit) -> HttpResponse:
    """While one is on, this leads to it. If its host or a leader asks, everyone is called again."""
    group, me = visit.group, visit.me
    if not (room := evenings.current(group)):
        if me.in_care:
            raise RefusedError(_("Ask your group's leader to open a game night."))
        form = TermsForm(request.POST)
        if not form.is_valid():
            raise RefusedError(form.problem)
        ROOMS_BY_HOST.spend(me.user_id)
        has_terms = not form.fields.keys().isdisjoint(request.POST)
        room = evenings.open_room(group, me.player, form.terms if has_terms else None)
    is_asked = "take_over" in request.POST and not room.is_hosted_by(me.user_id)
    if me.is_leader and (is_asked or not room.host_id):
        hosting.replace_host(state := State.locked(room.pk), me.player)
        room = state.room
    if me.is_leader or room.is_hosted_by(me.user_id):
        CALLS.spend(me.user_id)
        evenings.call(group, room)
    if room.is_hosted_by(me.user_id):
        me.change(called_at=None)
    attendance.note(me)
    return redirect(room)


@member_action
def join(request: HttpRequest, visit: Visit) -> HttpResponse:
    if not (room := evenings.current(visit.group)):
        raise RefusedError(_("That game night is over."))
    JOINS.spend(visit.me.user_id)
    members.join(State.locked(room.pk), visit.me.player, "")
    visit.me.change(called_at=None)
    attendance.note(visit.me)
    return redirect(room)


@member_action
def decline(request: HttpRequest, visit: Visit) -> HttpResponse:
    visit.me.change(called_at=None)
    return redirect(visit.group)
