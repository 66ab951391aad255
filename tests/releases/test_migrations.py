"""Migrations since 0.2.0 let the release before them go on serving."""

import pytest
from django.db import migrations as m
from django.db import models
from django.db.migrations.loader import MigrationLoader

from realtime.online_index import AddIndexOnline
from tests.releases.migration_rules import faults

LAST_IN_0_2_0 = {"games": 13, "lobby": 7, "practice": 3, "rooms": 1, "stats": 3}
INDEX = models.Index(fields=["playing"], name="playing")


@pytest.fixture(scope="module")
def loader():
    return MigrationLoader(None)


def test_no_migration_breaks_a_server_that_is_still_running(loader):
    found = {
        key: faults(migration, loader.project_state(key, at_end=False))
        for key, migration in loader.disk_migrations.items()
        if not migration.__module__.startswith(("django.", "allauth."))
        and int(key[1][:4]) > LAST_IN_0_2_0.get(key[0], 0)
    }
    assert not any(found.values()), found


def forget(name):
    return m.SeparateDatabaseAndState(state_operations=[m.RemoveField("presence", name)])


@pytest.mark.parametrize(
    ("operation", "attributes", "is_safe"),
    [
        (m.AddField("presence", "n", models.IntegerField(default=0)), {}, False),
        (m.AddField("presence", "n", models.IntegerField(db_default=0)), {}, True),
        (m.AddField("presence", "n", models.IntegerField(null=True, db_index=True)), {}, False),
        (m.AlterField("presence", "process", models.CharField(max_length=8)), {}, False),
        (m.AlterField("presence", "process", models.CharField("Name", max_length=32)), {}, True),
        (m.AlterField("presence", "table_id", models.UUIDField()), {}, False),
        (m.RenameField("presence", "playing", "busy"), {}, False),
        (m.RemoveField("presence", "table_id"), {}, False),
        (forget("table_id"), {}, True),
        (forget("playing"), {}, False),
        (m.AddIndex("presence", INDEX), {"atomic": False}, False),
        (AddIndexOnline("presence", INDEX), {}, False),
        (AddIndexOnline("presence", INDEX), {"atomic": False}, True),
        (m.RunSQL("DROP TABLE unused"), {}, False),
        (m.RunSQL("DROP TABLE unused"), {"safe_because": "No release reads it."}, True),
    ],
)
def test_the_check_tells_safe_from_unsafe(loader, operation, attributes, is_safe):
    kind = type("Migration", (m.Migration,), {"operations": [operation], **attributes})
    assert (faults(kind("9999_example", "lobby"), loader.project_state()) == []) is is_safe
