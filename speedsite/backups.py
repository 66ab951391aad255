"""Backups of the default set-up: the SQLite database and the secret key, in one zip file."""

import contextlib
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from speedsite.serving.preflight import claim_data_folder
from speedsite.serving.private_redis import PrivateRedis, find_redis

DATABASE, KEY = "speed.sqlite3", "secret_key"


def back_up(target: Path) -> None:
    """Safe while the site is running. The file appears whole or not at all, and replaces none."""
    source = _database_path()
    # A timer that lacks SPEED_DATA_DIR must not go on backing up an empty site.
    if not MigrationRecorder(connection).has_table():
        raise CommandError(f"There is no site in {source.parent}: check SPEED_DATA_DIR.")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        copy, draft = Path(folder, DATABASE), Path(folder, "backup.zip")
        with _open(source) as live, _open(copy) as still:
            live.backup(still)
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(copy, DATABASE)
            archive.writestr(KEY, settings.SECRET_KEY + "\n")
        if target.exists():
            raise CommandError(f"{target} already exists: choose another name.")
        draft.rename(target)


def restore(backup: Path) -> Path:
    """Gives the folder where what it replaced is kept."""
    database, data = _database_path(), settings.DATA_DIR
    os.umask(0o077)
    with claim_data_folder(alone=True), tempfile.TemporaryDirectory(dir=data) as folder:
        _unpack(backup, Path(folder))
        if program := find_redis():
            PrivateRedis(program, data).stop()  # A killed server may have left it running.
        connection.close()
        kept = Path(tempfile.mkdtemp(prefix=f"replaced-{timezone.now():%Y%m%d}-", dir=data))
        # Live tables go too: they may be ahead of the backup, and are rebuilt from it.
        for old in (
            *(Path(f"{database}{end}") for end in ("", "-wal", "-shm")),
            data / KEY,
            data / "redis",
        ):
            with contextlib.suppress(FileNotFoundError):
                shutil.move(old, kept)
        shutil.move(Path(folder, DATABASE), database)
        shutil.move(Path(folder, KEY), data / KEY)
    return kept


def _unpack(backup: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(backup) as archive:
            archive.extractall(folder, [DATABASE, KEY])
        with _open(folder / DATABASE) as database:
            whole = database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            applied = set(database.execute("SELECT app, name FROM django_migrations"))
    except (zipfile.BadZipFile, zlib.error, KeyError, sqlite3.Error):
        whole = False
    if not whole:
        raise CommandError(f"{backup} is damaged, or is not a Speed backup. Nothing was changed.")
    if applied - MigrationLoader(None).disk_migrations.keys():
        raise CommandError(f"{backup} is from a newer Speed: upgrade first. Nothing was changed.")


def _database_path() -> Path:
    if connection.vendor != "sqlite":
        raise CommandError("This is for SQLite. With PostgreSQL, use pg_dump and pg_restore.")
    return Path(connection.settings_dict["NAME"])


def _open(path: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(path, timeout=30))
