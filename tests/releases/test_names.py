"""A program written against a release keeps working, and so does what it stored by name."""

import inspect
import json
import pkgutil
from pathlib import Path

import msgspec
import pytest
from django.conf import settings

from games.table.state import Table

LISTS = sorted(Path(__file__).parent.glob("*.json"))


def fault_in(module, entry):
    name, is_function, arguments = entry.removesuffix(")").partition("(")
    try:
        found = pkgutil.resolve_name(f"{module}:{name}")
    except (ImportError, AttributeError):
        return "is gone"
    if is_function:
        old, new = arguments.split(",") if arguments else [], inspect.signature(found).parameters
        added = [each for each in new.values() if each.name not in old]
        optional = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
        if [each for each in new if each in old] != old or any(
            each.default is each.empty and each.kind not in optional for each in added
        ):
            return "takes other arguments"
    return None


@pytest.mark.parametrize("listed", LISTS, ids=lambda path: path.stem)
def test_every_name_that_a_release_offered_is_still_there(listed):
    faults = {
        f"{module}.{entry}": fault
        for module, entries in json.loads(listed.read_text()).items()
        for entry in entries.split()
        if (fault := fault_in(module, entry))
    }

    assert faults == {}


def test_the_tags_in_a_stored_table_stay_as_they_are():
    _, parts = msgspec.json.schema_components([Table])
    first_items = (part.get("prefixItems", [{}])[0] for part in parts.values())
    tags = {tag for item in first_items for tag in item.get("enum", ())}

    assert tags >= {"Play", "Flip", "Rematch", "play", "ask", "beaten"}
    assert tags >= {"MatchStarted", "RoundEnded", "MatchEnded", "TableClosed"}


def test_sessions_still_find_the_backend_that_they_name():
    assert "lobby.accounts.backend.NameBackend" in settings.AUTHENTICATION_BACKENDS
