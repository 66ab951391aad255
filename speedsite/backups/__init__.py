"""Backups: the database and the secret key, in one zip file."""

import contextlib
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from speedsite.backups import postgresql, sqlite
from speedsite.backups.engine import DamagedError, Engine
from speedsite.config.data_folder import MIN_KEY_LENGTH
from speedsite.serving.preflight import claim_data_folder
from speedsite.serving.prepare import database_lock, require_database
from speedsite.serving.private_redis import PrivateRedis, find_redis

DATABASE, KEY = sqlite.MEMBER, "secret_key"

_ENGINES: dict[str, Engine] = {"sqlite": sqlite, "postgresql": postgresql}


def location() -> str:
    name = connection.settings_dict["NAME"]
    return str(Path(name).parent) if connection.vendor == "sqlite" else f"the database {name}"


def back_up(target: Path, *, make_folder: bool = False) -> None:
    """Safe while the site is running. The file appears whole or not at all, and replaces none."""
    require_database()
    # A timer that lacks the site's settings must not go on backing up an empty one.
    if not _has_site():
        raise CommandError(
            f"There is no site in {location()}: check SPEED_DATA_DIR and DATABASE_URL."
        )
    if make_folder:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    _write(target)


def restore(backup: Path) -> Path:
    """Gives the folder where what it replaced is kept."""
    engine, data = _ENGINES[connection.vendor], settings.DATA_DIR
    os.umask(0o077)
    with claim_data_folder(alone=True), tempfile.TemporaryDirectory(dir=data) as scratch:
        unpacked = Path(scratch)
        with _refusing_damage(backup):
            _unpack(backup, unpacked, engine)
        if program := find_redis():
            PrivateRedis(program, data).stop()  # A killed server may have left it running.
        replaced = unpacked / "speed-backup.zip"
        if engine is postgresql:
            with database_lock(), _refusing_damage(backup):
                if _has_site():
                    _write(replaced)
                postgresql.replace(unpacked)
        kept = Path(tempfile.mkdtemp(prefix=f"replaced-{timezone.now():%Y%m%d}-", dir=data))
        if engine is sqlite:
            sqlite.replace(unpacked, kept)
        # Live tables go too: they may be ahead of the backup, and are rebuilt from it.
        for old in (replaced, data / KEY, data / "redis"):
            with contextlib.suppress(FileNotFoundError):
                shutil.move(old, kept)
        shutil.move(unpacked / KEY, data / KEY)
    return kept


def _has_site() -> bool:
    return MigrationRecorder(connection).has_table()


def _write(target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, "backup.zip")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                _ENGINES[connection.vendor].dump(archive, Path(scratch))
                archive.writestr(KEY, settings.SECRET_KEY + "\n")
            file.flush()
            os.fsync(file.fileno())  # Older backups may be deleted on the strength of this one.
        if target.exists():
            raise CommandError(f"{target} already exists: choose another name.")
        draft.rename(target)


def _unpack(backup: Path, folder: Path, engine: Engine) -> None:
    with zipfile.ZipFile(backup) as archive:
        for other in _ENGINES.values():
            if other is not engine and other.MEMBER in archive.namelist():
                raise CommandError(
                    f"{backup} is a backup of {other.NAME}, but this site uses {engine.NAME}: "
                    "check DATABASE_URL. Nothing was changed."
                )
        if len(Path(archive.extract(KEY, folder)).read_bytes().strip()) < MIN_KEY_LENGTH:
            raise DamagedError
        applied = engine.unpack(archive, folder)
    if not applied:
        raise DamagedError
    if applied - MigrationLoader(None).disk_migrations.keys():
        raise CommandError(f"{backup} is from a newer Speed: upgrade first. Nothing was changed.")


@contextlib.contextmanager
def _refusing_damage(backup: Path) -> Iterator[None]:
    try:
        yield
    except (DamagedError, zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
        raise CommandError(
            f"{backup} is damaged, or is not a Speed backup. Nothing was changed."
        ) from error
