"""Play anyone. A player's place in the queue is an open invite, which pairing accepts."""

from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from msgspec.structs import replace

from games.models import Series
from games.models.options import as_fields
from games.models.ratings import START_POINTS
from games.results import ratings
from games.rules.score import Options
from games.series.closing import close_table
from games.table.results import ClosedBy
from lobby import notifications, reach
from lobby.friends import presence
from lobby.invites import invites, pairing, tables, waiting_room
from lobby.models import Invite, User
from realtime import db

MAX_PAIRED_AT_ONCE = 200
DOUBLE_TAP = timedelta(seconds=10)
SEEN_EVERY = timedelta(seconds=5)


def join(user: User, options: Options, *, gives_up: bool = False) -> Invite:
    """Take a place, or keep the one held. The invite may already have its table.

    With `gives_up`, the player is done waiting for the last partner, however lately they met.
    """
    place = _take_place(user, options, gives_up)
    seat_pairs(find_pairs())
    place.refresh_from_db()
    if place.is_open:
        waiting = _present()
        company = _company(waiting)
        # Only their pages said that nobody else was there.
        notifications.tell(*(pk for pk in waiting if company[pk] == {user.pk}))
    return place


def terms_of(place: Invite) -> Options:
    """A head start is for a particular opponent."""
    return replace(place.options, handicap=0)


def note_seen(place: Invite) -> None:
    """Asking for the waiting room shows that its player is there, even with no socket."""
    now = timezone.now()
    if not place.seen_at or now - place.seen_at > SEEN_EVERY:
        Invite.objects.filter(pk=place.pk).update(seen_at=now)


def note_gone(user_ids: Collection[int]) -> None:
    """For players whose sockets have changed. One who has none left has closed the page."""
    is_online = Exists(presence.current().filter(user=OuterRef("host")))
    _places().filter(~is_online, host__in=user_ids, seen_at__isnull=False).update(seen_at=None)


def has_company(user: User) -> bool:
    """Whether someone is waiting whom this player could be paired with."""
    others = _present().keys() - {user.pk}
    return bool(others) and bool(_company({user.pk, *others})[user.pk])


async def pair_waiting() -> None:
    if found := await db.read(find_pairs):
        await db.write(seat_pairs, found)


def find_pairs() -> list[tuple[Invite, Invite]]:
    if len(waiting := _present()) < 2:
        return []
    now, rated = timezone.now(), ratings.latest(waiting)
    candidates = [
        pairing.Candidate(
            pk,
            rated[pk].points if pk in rated else START_POINTS,
            (now - place.created_at).total_seconds(),
        )
        for pk, place in waiting.items()
    ]
    found = pairing.pairs(candidates, reach.Reach(waiting).barred_pairs())
    return [(waiting[one], waiting[other]) for one, other in found]


def seat_pairs(found: list[tuple[Invite, Invite]]) -> None:
    for first, second in found:
        _seat(first, second)


@transaction.atomic
def _take_place(user: User, options: Options, gives_up: bool) -> Invite:
    User.objects.lock_pair(user, user)
    now = timezone.now()
    own = user.invites.filter(kind=Invite.Kind.OPEN)
    for paired in waiting_room.expected(user):
        if not (place := own.filter(series_id=paired.invite.series_id).first()):
            continue
        is_double_tap = not gives_up and place.accepted_at and now - place.accepted_at < DOUBLE_TAP
        if is_double_tap or paired.where is waiting_room.Where.AT_TABLE:
            return place
        close_table(Series(pk=place.series_id), ClosedBy.PLAYER)
        notifications.tell(paired.other.pk)
    place = own.open().first() or invites.create(user, Invite.Kind.OPEN, options)
    renewed = {"seen_at": now, "expires_at": now + invites.PLACE_LIFE, **as_fields(options)}
    own.filter(pk=place.pk).update(**renewed)
    return place


@transaction.atomic
def _seat(first: Invite, second: Invite) -> None:
    """Unless one of them has been paired, has given up or has blocked the other since."""
    User.objects.lock_pair(first.host, second.host)
    places = list(_places().filter(pk__in=(first.pk, second.pk)).order_by("pk").select_for_update())
    if len(places) < 2 or not reach.may_meet(first.host_id, second.host_id):
        return
    # Neither sees the other's terms first, so only those that both chose can apply.
    one, other = map(terms_of, places)
    options = one if one == other else Options()
    players = first.host_id, second.host_id
    table = tables.undealt(*players).first() or tables.start(*players, options)
    for place, opponent_id in zip((first, second), players[::-1], strict=True):
        Invite.objects.filter(pk=place.pk).update(
            accepted_at=timezone.now(),
            accepted_by=opponent_id,
            series_id=table.pk,
            cancelled_at=None,  # Opening a table for two gives up their places.
            **as_fields(options),
        )
    notifications.tell(*players)


def _places() -> QuerySet[Invite]:
    return Invite.objects.open().filter(kind=Invite.Kind.OPEN)


def _present() -> dict[int, Invite]:
    """By player, the places of those who are there, and free or playing a bot."""
    if not (settings.SPEED_OPEN_TABLES and _places().exists()):
        return {}
    sockets = presence.current().filter(user=OuterRef("host"))
    busy = Series.objects.open().filter(
        pk=OuterRef("table_id"), bot_level="", matches__ended_at=None
    )
    places = _places().filter(
        Exists(sockets) | Q(seen_at__gt=timezone.now() - presence.LIFE),
        ~Exists(sockets.filter(Exists(busy))),
        host__is_active=True,
        host__in_care=False,
    )
    if not invites.guests_may_play_anyone():
        places = places.filter(host__is_guest=False)
    oldest = places.select_related("host").order_by("created_at")[:MAX_PAIRED_AT_ONCE]
    return {place.host_id: place for place in oldest}


def _company(user_ids: Collection[int]) -> dict[int, set[int]]:
    """For each of these players, the others whom they may meet."""
    company = {pk: set(user_ids) - {pk} for pk in user_ids}
    for one, other in reach.Reach(user_ids).barred_pairs():
        company[one].discard(other)
        company[other].discard(one)
    return company
