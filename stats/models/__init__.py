from stats.models.incidents import Incident
from stats.models.summaries import Bucket, Day, PairDay, Player, PlayerDay, Way

__all__ = ["Bucket", "Day", "Incident", "PairDay", "Player", "PlayerDay", "Way"]
