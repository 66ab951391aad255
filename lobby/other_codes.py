"""Codes that the code box takes besides those of invites.

An app that the lobby cannot import adds to `finders` in its `AppConfig.ready`.
"""

from collections.abc import Callable

finders: list[Callable[[str], str | None]] = []
"""Each returns the path that a clean code leads to, or None if the code is not its own."""


def path_for(code: str) -> str | None:
    return next(filter(None, (find(code) for find in finders)), None)
