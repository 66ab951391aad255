"""The door, as a child sees it and as a leader watches it."""

import math
from http import HTTPStatus

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from groups import roster
from groups.models import Group
from groups.people import door
from groups.views.base import (
    Visit,
    leader_action,
    member_action,
    member_or_404,
    outside,
    with_visit,
)
from lobby.codes import qr
from lobby.codes.addresses import reachable_origin
from lobby.errors import RefusedError


@require_safe
@with_visit
def page(request: HttpRequest, visit: Visit) -> HttpResponse:
    return _page(request, visit, HTTPStatus.OK)


def _page(request: HttpRequest, visit: Visit, status: int) -> HttpResponse:
    group, left = visit.group, door.time_left(visit.group)
    if not (left or visit.is_leader):
        return redirect(group) if visit.member else outside(request)
    names = [each for each in roster.of(group) if each.member.in_care]
    context = visit.context | {"names": names}
    if not visit.is_leader:
        return render(request, "groups/door.html", context, status=status)
    origin = reachable_origin(request)
    context |= {
        "minutes": left and math.ceil(left.total_seconds() / 60),
        "came": sum(bool(each.member.came_in_at) for each in names),
        "site": origin.partition("://")[2],
        "qr": qr.as_svg(origin + group.get_absolute_url()),
    }
    return render(request, "groups/door_watch.html", context, status=status)


@require_POST
@with_visit
def enter(request: HttpRequest, visit: Visit, user_id: int) -> HttpResponse:
    try:
        with transaction.atomic():
            group = Group.objects.lock(visit.group.pk)
            child = group.members.active().filter(user=user_id, in_care=True).first()
            if not (child and door.time_left(group)):
                return redirect(group) if visit.member else outside(request)
            door.enter(request, group, child)
    except RefusedError as refusal:
        messages.error(request, str(refusal))
        return _page(request, visit, HTTPStatus.CONFLICT)
    return redirect(group)


@leader_action
def open_door(request: HttpRequest, visit: Visit) -> HttpResponse:
    door.open_door(visit.group)
    return redirect("group_door", visit.group.code)


@leader_action
def close(request: HttpRequest, visit: Visit) -> HttpResponse:
    door.close(visit.group)
    return redirect("group_door", visit.group.code)


@leader_action
def undo(request: HttpRequest, visit: Visit, user_id: int) -> HttpResponse:
    door.undo(visit.group, member_or_404(visit.group, user_id))
    return redirect("group_door", visit.group.code)


@member_action
def not_me(request: HttpRequest, visit: Visit) -> HttpResponse:
    """A child who tapped the wrong name frees it."""
    if door.time_left(visit.group):
        door.undo(visit.group, visit.me)
    return redirect("group_door", visit.group.code)
