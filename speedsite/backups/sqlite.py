"""SQLite's part of a backup is a copy of its file."""

import contextlib
import shutil
import sqlite3
from pathlib import Path
from zipfile import ZipFile

from django.db import DatabaseError, connection

from speedsite.backups.engine import DamagedError, Migrations

NAME = "SQLite"
MEMBER = "speed.sqlite3"


def dump(archive: ZipFile, scratch: Path) -> None:
    copy = scratch / MEMBER
    with connection.wrap_database_errors, _open(_live_path()) as live, _open(copy) as still:
        live.backup(still)
        if not _is_whole(still):  # It could not be restored, and must not displace one that can.
            raise DatabaseError("it fails SQLite's integrity check")
    archive.write(copy, MEMBER)


def unpack(archive: ZipFile, folder: Path) -> Migrations:
    try:
        with _open(Path(archive.extract(MEMBER, folder))) as database:
            if not _is_whole(database):
                raise DamagedError
            return set(database.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.Error as error:
        raise DamagedError from error


def replace(unpacked: Path, kept: Path) -> None:
    connection.close()
    for end in ("", "-wal", "-shm"):
        with contextlib.suppress(FileNotFoundError):
            shutil.move(f"{_live_path()}{end}", kept)
    shutil.move(unpacked / MEMBER, _live_path())


def _is_whole(database: sqlite3.Connection) -> bool:
    return database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def _live_path() -> Path:
    return Path(connection.settings_dict["NAME"])


def _open(path: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(path, timeout=30))
