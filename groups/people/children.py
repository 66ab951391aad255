"""What a leader does for a child. Each needs the group locked, and may raise `RefusedError`."""

import secrets
from collections import Counter
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext as _

from games.bidi import untranslated
from groups import roster
from groups.models import Group, Member
from groups.nights import evenings
from groups.people import care, membership
from lobby import notifications
from lobby.accounts import guests
from lobby.accounts.data.deletion import delete_account
from lobby.errors import RefusedError
from lobby.models import User
from lobby.names import rules
from lobby.names.pictures import ANIMALS, COLOURS, Picture
from lobby.names.spelling import plain
from rooms.people import nicknames

SHOWN_OF_A_BAD_NAME = 40


class Added(NamedTuple):
    new: list[Member]
    known: list[str]
    """Here already, from an earlier list."""
    removed: list[str]


def checked(typed: str) -> str:
    try:
        return nicknames.clean(typed)
    except ValidationError as error:
        name = typed[:SHOWN_OF_A_BAD_NAME]
        raise RefusedError(format_html("“{}”: {}", untranslated(name), error.messages[0])) from None


def add(group: Group, names: list[str], language: str) -> Added:
    """Pasting a list again adds only those who are new on it."""
    everyone = roster.everyone(group)
    people = [each for each in everyone if not each.member.left_at]
    here = {plain(each.name): each.member for each in everyone if each.member.in_care}
    taken = {plain(each.name) for each in people} - here.keys()
    added, new = Added([], [], []), []
    for typed in names:
        name = next(each for each in rules.numbered(typed) if plain(each) not in taken)
        taken.add(plain(name))
        if member := here.get(plain(name)):
            (added.removed if member.left_at else added.known).append(name)
        else:
            new.append(name)
    membership.check_room_for(group, len(new))
    pictures = [each.user.picture for each in people]
    for name in new:
        pictures.append(picture := _rarest(pictures))
        child = guests.create_guest(
            nickname=name,
            language=language,
            was_invited=True,
            in_care=True,
            is_sheltered=True,
            **picture._asdict(),
        )
        added.new.append(group.members.create(user=child, in_care=True))
    return added


def undo_adding(group: Group, member_ids: list[int]) -> None:
    """Of these, those who have never signed in."""
    for child in group.members.filter(pk__in=member_ids, in_care=True, user__last_login=None):
        if not care.is_shared(child):
            delete_account(child.player)


def ask(group: Group, member: Member) -> None:
    """Whoever looks after a guest can play as them or delete them, so the guest has to agree."""
    if not may_be_asked(member):
        raise RefusedError(_("Only a guest whom nobody looks after yet can be asked."))
    member.change(was_asked=True)
    notifications.tell(member.user_id)


def may_be_asked(member: Member) -> bool:
    return member.player.is_guest and not (member.player.in_care or member.left_at)


def of_other_groups(leader: User, group: Group) -> list[User]:
    """The children whose home this leader leads, and whom `group` does not look after."""
    led = leader.group_places.leaders().values("group")
    theirs = care.homes().active().filter(group__in=led).values("user")
    here = group.members.current().filter(in_care=True, user__isnull=False).values("user")
    return list(User.objects.filter(pk__in=theirs).exclude(pk__in=here).order_by("nickname"))


def take_in(group: Group, guest: User) -> Member:
    """A guest, or a child from another group. They keep their history, and their name."""
    if not any(each.is_guest and each.is_active for each in User.objects.lock(guest)):
        raise RefusedError(_("Only a guest whom nobody looks after yet can be asked."))
    if not guest.nickname:
        guest.animal, guest.colour = guest.picture
        guest.nickname = guests.known_as(guest)
    guest.was_invited = True
    guest.save(update_fields=["nickname", "animal", "colour", "was_invited"])
    member = membership.add(group, guest)
    member.change(in_care=True, cared_since=timezone.now(), was_asked=False)
    care.refresh(guest.pk)
    return member


def rename(group: Group, child: Member, typed: str) -> None:
    if not (name := checked(typed)):
        raise RefusedError(_("Type a name."))
    others = (each.name for each in roster.of(group) if each.member != child)
    if plain(name) in map(plain, others):
        raise RefusedError(_("Someone in this group has that name. Add an initial or a number."))
    user = child.player
    user.nickname, user.replaced_name = name, ""
    user.save(update_fields=["nickname", "replaced_name"])
    evenings.rename(user)
    notifications.tell(user.pk)


def allow(child: Member, **choices: bool) -> None:
    child.change(**choices)
    care.refresh(child.player.pk)


def delete(child: Member) -> None:
    if care.is_shared(child):
        raise RefusedError(_("Another group looks after this child too. Remove them instead."))
    delete_account(child.player)


def _rarest(taken: list[Picture]) -> Picture:
    """So that a child who cannot read yet finds their own."""
    animals = Counter(each.animal for each in taken)
    animal = min(secrets.SystemRandom().sample([*ANIMALS], len(ANIMALS)), key=animals.__getitem__)
    colours = Counter(each.colour for each in taken)
    free = [colour for colour in COLOURS if (animal, colour) not in taken] or [*COLOURS]
    return Picture(animal, min(free, key=colours.__getitem__))
