"""Codes that the code box takes besides those of invites.

An app that the lobby cannot import adds to `finders` in its `AppConfig.ready`.
"""

from collections.abc import Callable

from lobby.codes import make_code
from lobby.models import Invite

finders: list[Callable[[str], str | None]] = []
"""Each returns the path that a clean code leads to, or None if the code is not its own."""


def path_for(code: str) -> str | None:
    return next(filter(None, (find(code) for find in finders)), None)


def unused_code() -> str:
    """One that the code box cannot take for anything else."""
    while True:
        code = make_code()
        if not (path_for(code) or Invite.objects.filter(code=code).exists()):
            return code
