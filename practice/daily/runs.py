"""Starting a run, and saving its table's records."""

from typing import Any

import msgspec
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games import days
from games.models import Series
from games.results import records
from games.rules.log import Asked
from games.rules.time_trial import FLIP_PENALTY_MS, splits
from games.series import time_trials
from games.table.results import (
    ClosedBy,
    Ending,
    MatchEnded,
    MatchResult,
    MatchStarted,
    Record,
    RoundEnded,
    RoundResult,
    TableClosed,
    WonBy,
)
from games.table.state import Phase, Solo, Table
from lobby.models import User
from practice.daily import deals, ghosts
from practice.models import Run


@transaction.atomic
def start(player: User, ghost: Run | None = None) -> Run:
    """Returns the run under way if there is one, so that a bad run cannot be escaped."""
    deal = deals.of_today()
    # The lock makes a double tap start one run.
    User.objects.select_for_update(no_key=True).filter(pk=player.pk).exists()
    own = player.runs.filter(deal=deal)
    if active := under_way(player.pk) or own.filter(ended_at=None).first():
        if ghost or not active.started_at:
            own.filter(pk=active.pk).update(ghost=ghost)
        return active
    series = time_trials.open_table(player.pk)
    counts = not own.filter(counts=True).exists()
    return player.runs.create(series=series, deal=deal, ghost=ghost, counts=counts)


def under_way(user_id: int) -> Run | None:
    """It may be from before midnight."""
    runs = Run.objects.under_way().filter(player=user_id).select_related("deal")
    return runs.defer("deal__par_log").order_by("pk").first()


class TimeTrialHandler:
    """See `games.series.time_trials`."""

    template = "practice/daily/table.html"

    def context(self, series: Series) -> dict[str, Any]:
        runs = Run.objects.select_related("deal", "ghost__player").defer("log", "deal__par_log")
        run = runs.filter(series=series).first()
        ghost = run and run.ghost
        context: dict[str, Any] = {
            "run": run,
            "is_of_earlier_day": run and run.deal.day != days.today(),
            "penalty_s": FLIP_PENALTY_MS // 1000,
            "exit_url": reverse("daily"),
            "exit_label": _("Daily deal"),
        }
        if run and ghost:
            name = ghosts.name_of(ghost, run.player_id)
            log = ghost.read_log()
            context |= {"names": (series.names[0], name), "ghost": ghost}
            context |= {"ghost_cards": splits(log), "ghost_flips": splits(log, Asked)}
        return context

    def restore(self, series: Series, table: Table) -> Table:
        """A run that had begun, and that the store has lost, starts again from the deal."""
        run = Run.objects.select_related("deal").filter(series=series).first()
        if run is None:  # Its player has been deleted.
            return replace(
                table, solo=Solo(""), phase=Phase.OVER, result=MatchResult(None, Ending.ABANDONED)
            )
        table = replace(table, solo=Solo(run.deal.seed, faulted=bool(run.started_at)))
        if run.ms is not None:
            rounds = (RoundResult(0, WonBy.CARDS, (0, 0), run.ms, None),)
            return replace(
                table, phase=Phase.OVER, rounds=rounds, result=MatchResult(0, Ending.PLAYED)
            )
        if run.started_at and run.ended_at:
            return replace(table, phase=Phase.OVER, result=MatchResult(None, Ending.ABANDONED))
        return table

    def save(self, table_id: str, record: Record) -> None:
        run, at = Run.objects.filter(series__pk=table_id), records.time_of(record)
        active = run.filter(ended_at=None)
        match record:
            case MatchStarted():
                active.filter(started_at=None).update(started_at=at)
            case RoundEnded(result=result, flips=flips, hinted=hinted):
                log = msgspec.to_builtins(record.log)
                active.update(ended_at=at, ms=result.ms, flips=flips, hinted=hinted[0], log=log)
            case MatchEnded(faulted=True):
                active.update(ended_at=at, counts=False)
            case MatchEnded():
                active.update(ended_at=at)
            case TableClosed(by=by):
                # With no ending on record, it was never dealt, or the store lost it.
                active.update(ended_at=at, counts=False)
                if by is ClosedBy.STAFF:
                    run.filter(ms=None, ended_at=at).update(counts=False)
