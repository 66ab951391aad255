"""Who may open a group's pages and press its buttons."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from http import HTTPStatus
from typing import Any, NamedTuple

from django.db import Error, transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.days import today
from groups.models import Group, Member
from groups.people import door
from groups.standings import results
from lobby.codes import find_codes
from lobby.errors import RefusedError
from lobby.limits import WRONG_CODES, address
from lobby.replies import as_json, wants_json
from realtime.db import query_timeout

WRITE_WITHIN_S = 2
"""For a write that a page can do without."""

View = Callable[..., HttpResponseBase]


class Visit(NamedTuple):
    group: Group
    member: Member | None
    """None for staff, and at the door."""

    @property
    def me(self) -> Member:
        """In a view that only members reach."""
        assert self.member
        return self.member

    @property
    def is_leader(self) -> bool:
        return bool(self.member and self.member.is_leader)

    @property
    def context(self) -> dict[str, Any]:
        return {"group": self.group, "me": self.member, "is_leader": self.is_leader}


def with_visit(view: View) -> View:
    """For anyone. `view` is given a `Visit` in place of the code, which may be typed in any way."""

    @never_cache
    @wraps(view)
    def wrapper(request: HttpRequest, code: str, **route: Any) -> HttpResponseBase:
        if group := Group.objects.filter(code__in=find_codes(f"/g/{code}")[:1]).first():
            visit = _visit(request, group)
            if not (visit.member or request.user.is_staff):
                # A class that tries a closed door must not use up its address's guesses.
                WRONG_CODES.check(address(request))
            response = view(request, visit, **route)
        else:
            WRONG_CODES.spend(address(request))
            response = outside(request)
        response["X-Robots-Tag"] = "noindex"
        return response

    return wrapper


def for_members(view: View) -> View:
    """And for staff."""

    @with_visit
    @wraps(view)
    def wrapper(request: HttpRequest, visit: Visit, **route: Any) -> HttpResponseBase:
        if visit.member or request.user.is_staff:
            return view(request, visit, **route)
        is_front = request.resolver_match and request.resolver_match.url_name == "group"
        if is_front and door.time_left(visit.group):
            return redirect("group_door", visit.group.code)
        return outside(request)

    return wrapper


def for_leaders(view: View) -> View:
    @for_members
    @wraps(view)
    def wrapper(request: HttpRequest, visit: Visit, **route: Any) -> HttpResponseBase:
        return (
            view(request, visit, **route) if visit.is_leader else only_for_leaders(request, visit)
        )

    return wrapper


def member_action(view: View) -> View:
    return _action(view, may=lambda visit: visit.member is not None)


def leader_action(view: View) -> View:
    return _action(view, may=lambda visit: visit.is_leader)


def _action(view: View, may: Callable[[Visit], bool]) -> View:
    """For a POST. It runs with the group locked, and a `RefusedError` undoes all of it."""

    @require_POST
    @for_members
    @wraps(view)
    def wrapper(request: HttpRequest, visit: Visit, **route: Any) -> HttpResponseBase:
        try:
            with transaction.atomic():
                if may(locked := _visit(request, results.catch_up(visit.group.pk))):
                    return view(request, locked, **route)
        except RefusedError as refusal:
            return refused(request, visit, refusal.args[0], HTTPStatus.CONFLICT)
        return only_for_leaders(request, visit)

    return wrapper


def bring_up_to_date(group: Group) -> None:
    """A job does this too, but up to a minute later."""
    if group.pk in results.groups_with_voids() or group.crowned_until < today():
        with suppress(Error), query_timeout.at_most(WRITE_WITHIN_S):
            results.catch_up(group.pk)


def member_or_404(group: Group, user_id: int) -> Member:
    """A current one, or one who was removed."""
    member = group.members.select_related("user").filter(user=user_id).first()
    if not (member and member.user) or (member.left_at and not member.was_removed):
        raise Http404
    return member


def outside(request: HttpRequest) -> HttpResponse:
    """The same whether or not there is such a group."""
    return render(request, "groups/outside.html", status=HTTPStatus.NOT_FOUND)


def only_for_leaders(request: HttpRequest, visit: Visit) -> HttpResponse:
    return refused(request, visit, _("Only a leader can do that."), HTTPStatus.FORBIDDEN)


def refused(request: HttpRequest, visit: Visit, reason: str, status: int) -> HttpResponse:
    if wants_json(request):
        return as_json(str(reason), status)
    return render(request, "groups/refused.html", visit.context | {"reason": reason}, status=status)


def _visit(request: HttpRequest, group: Group) -> Visit:
    own = group.members.current().filter(user=request.user.pk) if request.user.pk else []
    return Visit(group, next(iter(own), None))
