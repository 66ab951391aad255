"""SQLite's part of a backup is a copy of its file."""

import contextlib
import os
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from django.db import DatabaseError, connection

from speedsite.config.data_folder import UNFINISHED
from speedsite.ops.backups.engine import Migrations, UnusableError

NAME = "SQLite"
MEMBER = "speed.sqlite3"
HEADER = b"SQLite format 3\0"


def dump(archive: ZipFile, scratch: Path) -> None:
    copy = scratch / MEMBER
    with connection.wrap_database_errors, _open(_live_path()) as live, _open(copy) as still:
        live.backup(still)
        if not _is_whole(still):  # It could not be restored, and must not displace one that can.
            raise DatabaseError("it fails SQLite's integrity check")
    archive.write(copy, MEMBER)


def copy_and_check(member: Path, scratch: Path) -> Migrations:
    shutil.copyfile(member, scratch / MEMBER)
    # A copy of a data folder has its last writes here.
    with contextlib.suppress(FileNotFoundError):
        shutil.copyfile(f"{member}-wal", scratch / f"{MEMBER}-wal")
    with connection.wrap_database_errors, _open(scratch / MEMBER) as database:
        try:
            if _is_whole(database):
                return set(database.execute("SELECT app, name FROM django_migrations"))
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:  # It has no such table.
                return set()
            if error.sqlite_errorcode & 0xFF not in {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}:
                raise
    raise UnusableError("is damaged: its database fails SQLite's integrity check")


@contextlib.contextmanager
def replacing(scratch: Path, kept: Path) -> Iterator[None]:
    live = _live_path().resolve()
    # Beside the site's file, so that one rename puts it in place.
    draft = live.with_name(live.name + UNFINISHED)
    _remove(draft)
    shutil.move(scratch / MEMBER, draft)
    try:
        with _connected_to(draft):
            yield
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        for end in ("", "-wal"):
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(f"{live}{end}", kept / f"{MEMBER}{end}")
        with contextlib.suppress(sqlite3.Error), _open(live) as old:
            old.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # So it is whole if this stops here.
        _remove(live, ends=("-wal", "-shm"))
        draft.replace(live)
    finally:
        _remove(draft)


@contextlib.contextmanager
def _connected_to(path: Path) -> Iterator[None]:
    connection.close()
    live, connection.settings_dict["NAME"] = _live_path(), path
    try:
        yield
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # Closing would hide a full disk.
    finally:
        connection.close()
        connection.settings_dict["NAME"] = live


def _remove(path: Path, ends: tuple[str, ...] = ("", "-wal", "-shm")) -> None:
    for end in ends:
        Path(f"{path}{end}").unlink(missing_ok=True)


def _is_whole(database: sqlite3.Connection) -> bool:
    return database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def _live_path() -> Path:
    return Path(connection.settings_dict["NAME"])


def _open(path: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(path, timeout=30))
