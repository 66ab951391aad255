"""Migrating takes a backup first, and can be killed at any moment."""

import sys
import zipfile

import pytest

from tests.support.machine import ROOT

# Dies where Django would have committed a migration and not yet recorded it.
KILLED = """
import os, sys
from django.db.migrations.executor import MigrationExecutor
from speedsite.cli import main
record = MigrationExecutor.record_migration
MigrationExecutor.record_migration = lambda executor, migration: (
    os._exit(9) if migration.name == "0003_outbox" else record(executor, migration)
)
main()
"""

# What 0.2.0 left if it was killed there, for each migration at which it could be.
UNRECORDED = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from speedsite.ops.database import schema
executor = MigrationExecutor(connection)
plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
state = executor._create_project_state()
state.apps
for migration, _ in plan:
    key, before = (migration.app_label, migration.name), state.clone()
    with connection.schema_editor(atomic=migration.atomic) as editor:
        state = migration.apply(state, editor)
    schema.record_finished_migrations()
    if key not in executor.recorder.applied_migrations():
        state = executor.apply_migration(before, migration)
    later = {(each.app_label, each.name) for each, _ in plan[plan.index((migration, False)) + 1 :]}
    assert not later & executor.recorder.applied_migrations().keys(), key
print("missing:", schema.missing_columns())
"""


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def empty_site(request, make_site):
    on_postgres = request.param == "PostgreSQL"
    url = request.getfixturevalue("postgres").create_database() if on_postgres else ""
    return make_site(prepared=None, DATABASE_URL=url, PATH="")


def run(site, script, *arguments):
    program, site.program = site.program, (sys.executable, "-c", script)
    try:
        env = {"PYTHONPATH": str(ROOT), "DJANGO_SETTINGS_MODULE": "speedsite.settings"}
        return site.manage(*arguments, check=False, **env)
    finally:
        site.program = program


def test_a_first_start_that_is_killed_leaves_no_half_of_a_migration(empty_site):
    assert run(empty_site, KILLED, "serve", "--host", "127.0.0.1", "--port", 0).returncode == 9
    with pytest.raises(Exception, match="games_matchevent"):
        empty_site.sql("SELECT * FROM games_matchevent")

    empty_site.manage("migrate", "games", "0003")

    assert empty_site.sql("SELECT * FROM games_matchevent") == []


def test_any_migration_that_was_left_unrecorded_is_recognised_or_runs_again(empty_site):
    result = run(empty_site, f"import django; django.setup()\n{UNRECORDED}")
    assert result.stdout == "missing: []\n", result.stderr


@pytest.fixture
def old_site(make_site):
    site = make_site(prepared=None, PATH="")
    with zipfile.ZipFile(ROOT / "tests/releases/0.1.0.zip") as sample:
        sample.extractall(site.data_dir, ["speed.sqlite3", "secret_key"])
    return site


def test_an_upgrade_is_backed_up_once_and_gives_out_no_id_again(old_site, tmp_path):
    old_site.sql("UPDATE sqlite_sequence SET seq = 500 WHERE name = 'lobby_user'")
    migrations = old_site.sql("SELECT * FROM django_migrations")

    said = [old_site.manage("migrate").stdout for _ in range(2)]

    [backup] = old_site.data_dir.glob("backups/speed-before-upgrade-*.zip")
    assert [str(backup) in each for each in said] == [True, False]
    assert old_site.sql("SELECT seq FROM sqlite_sequence WHERE name = 'lobby_user'") == [(500,)]
    zipfile.ZipFile(backup).extractall(old_site.data_dir)
    assert old_site.sql("SELECT * FROM django_migrations") == migrations


def test_a_new_site_does_not_push_out_the_backups_of_one_that_was_lost(make_site):
    site = make_site(prepared=None)
    (site.data_dir / "backups").mkdir(parents=True)
    (site.data_dir / "backups" / "speed-daily-20200101.zip").touch()

    said = site.manage("migrate", "sessions").stderr

    [kept] = site.data_dir.glob("backups/earlier-site-*/speed-daily-20200101.zip")
    assert str(kept.parent) in said


def test_without_its_backup_nothing_is_migrated(old_site):
    migrations = old_site.sql("SELECT * FROM django_migrations")
    serve = "serve", "--host", "127.0.0.1", "--port", 0

    refused = old_site.manage(*serve, check=False, SPEED_BACKUP_DIR=f"{__file__}/backups")

    assert "its backup failed" in refused.stderr
    assert old_site.sql("SELECT * FROM django_migrations") == migrations
