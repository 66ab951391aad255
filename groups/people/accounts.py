"""Keeps groups in step with their members' accounts."""

from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from groups.models import Member
from groups.models.groups import STILL_THERE
from groups.nights import evenings
from groups.people import care, membership
from groups.standings import results
from lobby.accounts.extensions import Extension
from lobby.models import User


def export(user: User) -> dict[str, Any]:
    places = user.group_places.select_related("group").prefetch_related("days", "titles__season")
    return {"groups": [*map(_as_data, places.order_by("pk"))]}


def _as_data(member: Member) -> dict[str, Any]:
    days = sorted(member.days.all(), key=lambda each: each.day)
    return {
        "name": member.group.name,
        "role": member.role,
        "joined_at": member.joined_at,
        "left_at": member.left_at,
        "links_allowed": member.allows_links if member.in_care else None,
        "days": [
            {"day": d.day, "played": d.played, "won": d.won, "points": d.points} for d in days
        ],
        "titles": [
            {"period": str(t.season or t.kind), "first_day": t.first_day, "last_day": t.last_day}
            for t in member.titles.all()
        ],
    }


def move(guest: User, account: User) -> None:
    """Where both had a place, the account's is kept. A removal of either stands."""
    places = Member.objects.filter(user__in=(guest, account))
    for group_id in sorted({*places.values_list("group", flat=True)}):
        group = results.catch_up(group_id)
        own, moving = (group.members.filter(user=each).first() for each in (account, guest))
        if own and moving:
            results.move(group, moving, own)
            own.change(joined_at=min(own.joined_at, moving.joined_at))
            if own.left_at and not own.was_removed:
                own.change(left_at=moving.left_at, was_removed=moving.was_removed)
            moving.delete()
        elif own := own or moving:
            own.change(user=account, **care.NO_CARE)
        if own and not own.left_at:
            results.add_earlier(group, own)
    if guest.in_care:
        care.refresh(guest.pk)


def signed_up(user: User) -> None:
    """No leader has any power over an account."""
    user.group_places.update(**care.NO_CARE)
    if user.in_care:
        user.change(requests_from_opponents_only=True)
        care.refresh(user.pk)


def forget(user: User) -> None:
    """Their results stay, under no name, because the others' points rest on them."""
    for member in user.group_places.order_by("group"):
        group = results.catch_up(member.group_id)
        member.days.all().delete()
        if member.is_leader:
            membership.renew_link(group)
        left_at = member.left_at or timezone.now()
        member.change(user=None, left_at=left_at, leads_since=None, **care.NO_CARE)
        if not group.members.filter(STILL_THERE).exists():
            evenings.close_all(group)
            group.delete()


def in_use() -> Q:
    return Q(Exists(Member.objects.filter(STILL_THERE, user=OuterRef("pk"))))


EXTENSION = Extension(export, move, forget, in_use=in_use, signed_up=signed_up)
