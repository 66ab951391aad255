"""Keeps rooms in step with the accounts of those who are in them."""

from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from lobby.accounts.extensions import Extension
from lobby.models import User
from rooms.models import Member, Room
from rooms.people import nicknames
from rooms.tournaments import director
from rooms.tournaments.state import State


def export(user: User) -> dict[str, Any]:
    names = dict(user.memberships.values_list("room", "nickname"))
    rooms = [
        {
            "code": room.code,
            "opened_at": room.created_at,
            "host": room.is_hosted_by(user.pk),
            "nickname": names.get(room.pk),
        }
        for room in Room.objects.of(user.pk)
    ]
    return {"rooms": rooms}


def move(guest: User, account: User) -> None:
    """Where both were in a room, the account's place is kept, unless it had left."""
    for state in _locked_rooms(guest):
        if state.room.is_hosted_by(guest.pk):
            state.room.host = account
            state.room.save(update_fields=["host"])
        if not (moving := state.member_for(guest.pk)):
            continue
        if own := state.member_for(account.pk):
            spare = own if own.status == Member.Status.LEFT else moving
            spare.change(status=Member.Status.REPLACED)
        moving.change(user=account)
        director.run(state)


def forget(user: User) -> None:
    """Their results stay, under no name, because the others' points rest on them."""
    for state in _locked_rooms(user):
        for member in state.members.values():
            if member.user_id == user.pk:
                # A removal stays, or deleting an account would undo it for their phone.
                status = member.status if member.is_removed else Member.Status.LEFT
                member.change(nickname="", status=status, user=None)
        director.run(state)


def replace_alias(user: User, old: str, new: str) -> None:
    for state in _locked_rooms(user):
        if (member := state.member_for(user.pk)) and member.nickname == old:
            others = [each for each in state.members.values() if each != member]
            nicknames.rename(member, nicknames.distinct(new, others))
            member.change(was_renamed=True)
            director.tell_everyone(state)


def in_use() -> Q:
    """Keeps hosts too, who may never have played but want the results."""
    worth_keeping = Q(expires_at__gt=timezone.now()) | Q(tournaments__started_at__isnull=False)
    hosted = Room.objects.filter(worth_keeping, host=OuterRef("pk"))
    joined = Member.objects.filter(user=OuterRef("pk"), room__expires_at__gt=timezone.now())
    return Q(Exists(hosted)) | Q(Exists(joined))


def last_alias(user: User) -> str:
    named = user.memberships.exclude(nickname="").order_by("-seen_at")
    return named.values_list("nickname", flat=True).first() or ""


def _locked_rooms(user: User) -> list[State]:
    return [State.locked(pk) for pk in Room.objects.of(user.pk).values_list("pk", flat=True)]


EXTENSION = Extension(export, move, forget, replace_alias, in_use, last_alias)
