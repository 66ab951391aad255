"""With PATH empty, as no pg_dump is in the image."""

import zipfile

import pytest

from tests.support.machine import ROOT, free_port


def everything(site):
    tables = site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    each = (f"SELECT '{name}', ARRAY(SELECT t::text FROM {name} t ORDER BY 1)" for [name] in tables)
    rows = dict(site.sql(" UNION ALL ".join(each)))
    rows.pop("games_restore")
    return rows | {"indexes": site.sql("SELECT indexdef FROM pg_indexes ORDER BY 1")}


def altered(backup, name, change):
    copy = backup.with_name("altered.zip")
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(copy, "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return copy


@pytest.fixture
def on_postgres(make_site, postgres):
    return lambda dump=None: make_site(DATABASE_URL=postgres.create_database(dump), PATH="")


def test_every_row_comes_back_and_what_was_replaced_can_too(on_postgres, migrated, tmp_path):
    site, backup = on_postgres(migrated), tmp_path / "backup.zip"
    site.manage("demo_data", "--matches", 5)
    site.manage("welcome_link", "--revoke")  # Or the restore would add a row to do that.
    site.sql(r"UPDATE lobby_user SET email = E'\\. \t\n Émile \\N'")
    site.sql("CREATE TABLE lobby_someone_elses AS SELECT 1")
    at_backup = everything(site)
    site.manage("backup", backup)
    site.sql("UPDATE lobby_user SET email = ''")
    later = everything(site)

    no_users = altered(backup, "tables/lobby_user.tsv", lambda rows: b"")
    assert "is damaged" in site.manage("restore", no_users, check=False).stderr
    assert everything(site) == later
    assert not list(site.data_dir.glob("replaced-*"))

    site.manage("restore", backup)
    assert everything(site) == at_backup
    assert site.sql("SELECT nextval('lobby_user_id_seq') > 1e9") == [(True,)]

    [kept] = site.data_dir.glob("replaced-*/speed-backup.zip")
    elsewhere = on_postgres()
    elsewhere.sql("CREATE TABLE lobby_someone_elses AS SELECT 1")
    elsewhere.manage("restore", kept)
    assert everything(elsewhere) == later
    assert (elsewhere.data_dir / "secret_key").read_text() == (
        site.data_dir / "secret_key"
    ).read_text()


def test_a_backup_of_an_earlier_release_replaces_a_later_ones_tables(on_postgres, tmp_path):
    site = on_postgres()
    site.manage("migrate", "lobby", "0001")
    site.manage("backup", tmp_path / "old.zip")
    site.manage("migrate")
    new = everything(site)
    site.sql("CREATE TABLE rooms_of_a_later_release (host_id bigint REFERENCES lobby_user)")
    site.sql("INSERT INTO django_migrations (app, name, applied) VALUES ('rooms', 'later', now())")

    site.manage("restore", tmp_path / "old.zip")

    restored = everything(site)
    assert (restored.keys(), restored["indexes"]) == (new.keys(), new["indexes"])


def test_a_backup_of_the_other_kind_of_database_is_named(on_postgres):
    refused = on_postgres().manage("restore", ROOT / "tests/releases/0.1.0.zip", check=False)
    assert "a backup of SQLite, but this site uses PostgreSQL" in refused.stderr


def test_a_database_that_cannot_be_reached_says_why(make_site, tmp_path):
    site = make_site(DATABASE_URL=f"postgres://speed@127.0.0.1:{free_port()}/speed")
    assert "refused" in site.manage("backup", tmp_path, check=False).stderr
