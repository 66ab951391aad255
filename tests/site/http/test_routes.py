"""docs/developing/routes.md lists every route, and no other."""

import re

from django.urls import URLResolver, get_resolver
from django.urls.resolvers import RoutePattern

from speedsite.routing import socket_patterns
from tests.support.machine import ROOT


def served(patterns, prefix="/"):
    """Each path, with * for an argument. A namespace, such as the admin, counts as one route."""
    for entry in patterns:
        path = prefix + re.sub(r"<[^>]+>", "*", str(entry.pattern))
        if isinstance(entry, URLResolver) and not entry.namespace:
            yield from served(entry.url_patterns, path)
        elif isinstance(entry.pattern, RoutePattern) or str(entry.pattern):  # Not the catch-all.
            yield path


def documented():
    """The paths in the tables' first column, with * for a name in capitals."""
    page = (ROOT / "docs/developing/routes.md").read_text()
    first_cells = re.findall(r"^\|([^|]+)", page, re.MULTILINE)
    paths = re.findall(r"`(?:[A-Z]+ )?(/[^`?]*)[^`]*`", " ".join(first_cells))
    return {re.sub(r"(?!TV/)\b[A-Z][A-Z_]+", "*", path) for path in paths}


def test_the_manual_lists_exactly_the_routes_that_are_served():
    assert documented() == set(served([*get_resolver().url_patterns, *socket_patterns]))
