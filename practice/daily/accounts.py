"""Keeps runs in step with their players' accounts. Deleting one deletes its runs."""

from typing import Any

from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from games import days
from games.series.closing import close_table
from games.table.results import ClosedBy
from lobby.accounts.extensions import Extension
from lobby.models import User
from practice.daily import results
from practice.models import Run


def export(user: User) -> dict[str, Any]:
    """Without the logs, which would show today's cards to someone who has not played them."""
    fields = "counts", "started_at", "ended_at", "ms", "flips", "hinted"
    return {"daily_runs": list(user.runs.order_by("-pk").values(*fields, day=F("deal__day")))}


def move(guest: User, account: User) -> None:
    """On a day when both played, whichever attempt was dealt first is the one that counts."""
    for deal_id in {*guest.runs.filter(deal__runs__player=account).values_list("deal", flat=True)}:
        both = Run.objects.filter(player__in=[guest, account], deal=deal_id)
        in_order = both.order_by(F("started_at").asc(nulls_last=True))
        for spare in in_order.filter(ended_at=None)[1:]:
            close_table(spare.series, ClosedBy.PLAYER)
            both.filter(pk=spare.pk).update(ended_at=timezone.now(), counts=False)
        if first := in_order.filter(counts=True).first():
            both.exclude(pk=first.pk).update(counts=False)
    guest.runs.update(player=account)


def in_use() -> Q:
    return Q(Exists(Run.objects.dealt().filter(player=OuterRef("pk"))))


def streak(user: User) -> int:
    return results.streak(user.pk, days.today())


EXTENSION = Extension(export, move, in_use=in_use, streak=streak)
