from practice.models.daily import DailyDeal, Run

__all__ = ["DailyDeal", "Run"]
