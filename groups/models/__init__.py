from groups.models.groups import MAX_MEMBERS, Evening, Group, Member
from groups.models.standings import Day, Kind, Result, Season, Title

__all__ = [
    "MAX_MEMBERS",
    "Day",
    "Evening",
    "Group",
    "Kind",
    "Member",
    "Result",
    "Season",
    "Title",
]
