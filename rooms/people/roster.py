"""Who may be in a group's room. `groups`, which rooms cannot import, sets these two."""

from collections.abc import Callable

from rooms.models import Room

has: Callable[[Room, int | None], bool]
"""Whether this user is a member of the room's group."""
name_of: Callable[[Room, int], str]
"""What the group calls that member."""
