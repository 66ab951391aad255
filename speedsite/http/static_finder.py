"""Finds the apps' static files, less the sources of the bundles, which no page loads."""

from collections.abc import Iterable
from typing import Any

from django.contrib.staticfiles.finders import AppDirectoriesFinder

_SOURCES = [
    f"{folder}/*.{suffix}"
    for folder in (
        "games/js",
        "games/css",
        "groups",
        "lobby",
        "practice",
        "rooms",
        "speedsite",
        "stats",
    )
    for suffix in ("js", "css", "ts")
]


class WithoutSourcesFinder(AppDirectoriesFinder):
    def list(self, ignore_patterns: Iterable[str] | None) -> Iterable[Any]:
        return super().list([*(ignore_patterns or ()), *_SOURCES])
