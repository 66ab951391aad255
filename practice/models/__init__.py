from practice.models.coach import CatchUp, RoundSummary

__all__ = ["CatchUp", "RoundSummary"]
