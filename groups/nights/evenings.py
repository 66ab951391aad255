"""Opening and finding a group's rooms. Whatever writes here needs the group locked."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from groups import roster
from groups.models import Group, Member
from groups.models.groups import CALLED_FOR
from lobby import notifications
from lobby.models import User
from rooms import models as rooms
from rooms.forms import USUAL_ROUNDS
from rooms.models import Format, Pairing, Room, Tournament
from rooms.models.rooms import IN_ROOM, LATELY
from rooms.people import hosting, nicknames
from rooms.tournaments.state import State

MOST_FOR_A_ROUND_ROBIN = 10
"""For a first evening. With more, everyone playing everyone would outlast a lesson."""


def rooms_of(group: Group) -> QuerySet[Room]:
    return Room.objects.filter(evening__group=group)


def current(group: Group) -> Room | None:
    """The room that is gathering or playing, if there is one."""
    now = timezone.now()
    is_on = Q(started_at__isnull=False) | Q(room__host_seen_at__gt=now - LATELY)
    unfinished = Tournament.objects.filter(is_on, finished_at=None, room__expires_at__gt=now)
    latest = unfinished.filter(room__evening__group=group).select_related("room").order_by("-pk")
    return next((each.room for each in latest[:1]), None)


def past(group: Group) -> QuerySet[Tournament]:
    """The finished tournaments in which a match was played, the latest first."""
    was_played = Exists(Pairing.objects.filter(tournament=OuterRef("pk"), match__isnull=False))
    finished = Tournament.objects.filter(room__evening__group=group, finished_at__isnull=False)
    return finished.filter(was_played).select_related("room").order_by("-pk")


def open_room(group: Group, host: User, terms: dict[str, object] | None) -> Room:
    """With no `terms`, on the group's last."""
    room = hosting.open_room(
        host, terms or _last_terms(group, host), members_only=True, name=group.name
    )
    group.evenings.create(room=room)
    return room


def call(group: Group, room: Room) -> None:
    """Everyone who is not in it. Those who are offline see it if they come soon."""
    inside = room.members.filter(status__in=[*IN_ROOM, rooms.Member.Status.REMOVED])
    user_ids = [*inside.exclude(user=None).values_list("user", flat=True), room.host_id or 0]
    called = group.members.active().exclude(user__in=user_ids)
    called.update(called_at=timezone.now())
    notifications.tell(*called.values_list("user", flat=True))


def calls_to(user_id: int) -> list[Member]:
    """This player's places in the groups that are calling them."""
    recent = timezone.now() - CALLED_FOR
    called = Member.objects.current().filter(user=user_id, called_at__gt=recent)
    return [each for each in called.select_related("group") if is_wanted(each)]


def is_wanted(member: Member) -> bool:
    """Whether they have been called to a room that is still on, and have yet to go in."""
    if not (member.is_called and (room := current(member.group))):
        return False
    return not room.members.filter(user=member.user_id, seen_at__gte=member.called_at).exists()


def put_out(group: Group, user_id: int) -> None:
    for room in rooms_of(group).filter(expires_at__gt=timezone.now()).order_by("pk"):
        hosting.put_out(State.locked(room.pk), user_id)
    rooms_of(group).filter(host=user_id).update(host=None)


def rename(user: User) -> None:
    """In the rooms of all their groups, and at those rooms' tables."""
    places = user.memberships.filter(room__members_only=True, room__evening__isnull=False)
    for place in places.exclude(nickname=str(user)):
        nicknames.rename(place, str(user))


def close_all(group: Group) -> None:
    for room in rooms_of(group).filter(expires_at__gt=timezone.now()).order_by("pk"):
        hosting.close(State.locked(room.pk))
    rooms_of(group).update(name="", host=None)


def is_for(room: Room, user_id: int | None) -> bool:
    members = Member.objects.current().filter(group__evenings__room=room)
    return user_id is not None and members.filter(user=user_id).exists()


def name_in(room: Room, user_id: int) -> str:
    people = roster.everyone(Group.objects.get(evenings__room=room))
    return next(each.name for each in people if each.user.pk == user_id)


def _last_terms(group: Group, host: User) -> dict[str, object]:
    tournaments = Tournament.objects.filter(room__evening__group=group).select_related("room")
    if not (last := tournaments.order_by("pk").last()):
        is_small = group.members.current().count() <= MOST_FOR_A_ROUND_ROBIN
        return {"format": Format.ROUND_ROBIN if is_small else Format.ARENA, "best_of": USUAL_ROUNDS}
    terms = {field: getattr(last, field) for field in hosting.TERMS}
    # A head start was for the last host's own matches.
    return terms if last.room.is_hosted_by(host.pk) else terms | {"handicap": 0}
