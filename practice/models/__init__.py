from practice.models.coach import CatchUp, RoundSummary
from practice.models.daily import DailyDeal, Run

__all__ = ["CatchUp", "DailyDeal", "RoundSummary", "Run"]
