from rooms.models.rooms import MAX_PLAYERS, Member, Room
from rooms.models.tournaments import Format, Pairing, Phase, Tournament

__all__ = ["MAX_PLAYERS", "Format", "Member", "Pairing", "Phase", "Room", "Tournament"]
