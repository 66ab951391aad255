"""How an app that the lobby cannot import keeps its rows in step with an account.

It adds an `Extension` to `registered` in its `AppConfig.ready`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Q

from lobby.models import User


class Extension(NamedTuple):
    export: Callable[[User], dict[str, Any]]
    """More entries for the download of a player's data."""
    move: Callable[[User, User], None]
    """A guest has signed in to an account, and their games go with them."""
    forget: Callable[[User], None] = lambda user: None
    """The user is about to be deleted: by themselves, by staff, or as an unused guest."""
    replace_alias: Callable[[User, str, str], None] = lambda user, old, new: None
    """Staff have taken a reported alias away from the user, and given them a new one."""
    in_use: Callable[[], Q] = Q
    """A filter on users. A guest who fits it is not cleared away, however old and idle."""
    last_alias: Callable[[User], str] = lambda user: ""
    """The name that the user last went by in this app, if it gave them one."""
    streak: Callable[[User], int] = lambda user: 0
    """Days in a row on which they have played, which a guest is told that they could lose."""
    signed_up: Callable[[User], None] = lambda user: None
    """The user now has an account. One who was a guest keeps their id."""


registered: list[Extension] = []
