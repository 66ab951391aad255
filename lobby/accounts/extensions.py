"""How an app that the lobby cannot import keeps its rows in step with an account.

It adds an `Extension` to `registered` in its `AppConfig.ready`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from lobby.models import User


class Extension(NamedTuple):
    export: Callable[[User], dict[str, Any]]
    """More entries for the download of a player's data."""
    move: Callable[[User, User], None]
    """A guest has signed in to an account, and their games go with them."""
    forget: Callable[[User], None]
    """The user is about to be deleted."""
    replace_alias: Callable[[User, str, str], None] = lambda user, old, new: None
    """Staff have taken a reported alias away from the user, and given them a new one."""


registered: list[Extension] = []
