"""Each day's deal, and its par."""

import msgspec

from games import days
from practice.daily import solver
from practice.models import DailyDeal, Run


def of_today() -> DailyDeal:
    return DailyDeal.objects.defer("par_log").get_or_create(day=days.today())[0]


def with_par(deal: DailyDeal) -> DailyDeal:
    """Solved on first use. The solver is deterministic, so a race is harmless."""
    if deal.par is None:
        deal.par, deal.par_is_proven, log = solver.solve(deal.seed)
        deal.par_log = msgspec.to_builtins(log)
        deal.save(update_fields=["par", "par_is_proven", "par_log"])
    return deal


def may_see_par(deal: DailyDeal, user_id: int | None) -> bool:
    """The solution shows the cards, so only after the player's first attempt."""
    return Run.objects.first_attempts().filter(deal=deal, player=user_id).exists()
