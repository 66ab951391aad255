"""The note that a challenge leaves when it runs out unanswered, or its seat goes to a bot."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.models import Series
from lobby import notifications
from lobby.models import Block, Invite, User

LIFE = timedelta(days=7)


def missed_by(user: User) -> QuerySet[Invite]:
    """With those whose note has been overtaken, which only `of` leaves out."""
    now = timezone.now()
    return user.challenges.filter(
        Q(expires_at__lte=now) | Q(accepted_at__isnull=False),
        accepted_by=None,
        cancelled_at=None,
        created_at__gt=now - LIFE,
    )


def of(user: User) -> list[Invite]:
    """The newest first. A later challenge or table between the two takes a note's place."""
    host, later = OuterRef("host"), {"created_at__gt": OuterRef("created_at")}
    challenges = Invite.objects.filter(Q(host=host, invitee=user) | Q(host=user, invitee=host))
    notes = missed_by(user).filter(
        ~Exists(challenges.filter(**later)),
        ~Exists(Series.objects.between(user.pk, host).filter(**later)),
        ~Exists(Block.objects.between(user, host)),
        note_dismissed=False,
        host__is_active=True,
    )
    return list(notes.select_related("host").order_by("-created_at"))


def dismiss(invite: Invite, user: User) -> bool:
    """False if it is not a challenge that `user` missed."""
    if dismissed := missed_by(user).filter(pk=invite.pk).update(note_dismissed=True):
        notifications.tell(user.pk)
    return bool(dismissed)
