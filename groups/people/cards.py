"""Printed sign-in cards. Each leader has their own set, which ends when they stop leading."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef

from groups.models import Group, Member
from groups.roster import Person
from lobby.accounts.devices import codes
from lobby.models import SignInCode, User

CARD = SignInCode.Purpose.CARD


def of(children: list[Person], leader: User) -> list[tuple[Person, SignInCode]]:
    """Makes any that are missing, so call it with the group locked."""
    users = User.objects.filter(pk__in=[each.user.pk for each in children])
    known = leader.codes_for_children.filter(purpose=CARD, user__in=users).select_related("user")
    cards = {card.user_id: card for card in known if card.works}
    cards |= {card.user_id: card for card in codes.issue_cards(users.exclude(pk__in=cards), leader)}
    return [(each, cards[each.user.pk]) for each in children]


def withdraw(group: Group, child: User) -> None:
    """Those from this group's leaders."""
    leaders = group.members.filter(leads_since__isnull=False).values("user")
    child.sign_in_codes.filter(purpose=CARD, leader__in=leaders).delete()


def withdraw_unearned(user_ids: Iterable[int | None]) -> None:
    """Of the codes by or for these users, those whose leader no longer looks after the child."""
    looks_after = Member.objects.filter(
        user=OuterRef("user"),
        in_care=True,
        group__members__user=OuterRef("leader"),
        group__members__leads_since__isnull=False,
    )
    ids = list(user_ids)
    stale = SignInCode.objects.filter(~Exists(looks_after), leader__isnull=False)
    (stale.filter(user__in=ids) | stale.filter(leader__in=ids)).delete()
