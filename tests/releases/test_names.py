"""Names that a release stored stay as they are."""

import msgspec
from django.conf import settings

from games.table.state import Table


def test_the_tags_in_a_stored_table_stay_as_they_are():
    _, parts = msgspec.json.schema_components([Table])
    first_items = (part.get("prefixItems", [{}])[0] for part in parts.values())
    tags = {tag for item in first_items for tag in item.get("enum", ())}

    assert tags >= {"Play", "Flip", "Rematch", "play", "ask", "beaten"}
    assert tags >= {"MatchStarted", "RoundEnded", "MatchEnded", "TableClosed"}


def test_sessions_still_find_the_backend_that_they_name():
    assert "lobby.accounts.backend.NameBackend" in settings.AUTHENTICATION_BACKENDS
