"""Putting a backup in place of the site. It is checked and made ready first, or nothing changes."""

import asyncio
import contextlib
import os
import shutil
import tempfile
import time
from pathlib import Path

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from games.models import Restore
from groups.people.lifetime import after_restore
from lobby.models import Device, SignInCode, WelcomeLink
from realtime import runtime
from realtime.process.lease import LEASE_MS
from speedsite.config import env
from speedsite.config.data_folder import MIN_KEY_LENGTH, UNFINISHED
from speedsite.ops.backups import postgresql, sqlite
from speedsite.ops.backups.engine import KEY, Migrations, UnusableError
from speedsite.ops.backups.finding import find_database
from speedsite.ops.backups.writing import ENGINES, back_up
from speedsite.ops.database import ids, schema
from speedsite.ops.database.site import has_site
from speedsite.ops.preflight import claim_data_folder
from speedsite.ops.prepare import database_lock

_FIRST_MIGRATION = ("lobby", "0001_initial")


def restore(backup: Path) -> Path:
    """Gives the folder where what it replaced is kept. Raises `UnusableError`."""
    engine, data = ENGINES[connection.vendor], settings.DATA_DIR
    os.umask(0o077)
    with claim_data_folder(alone=True), tempfile.TemporaryDirectory(UNFINISHED, dir=data) as folder:
        scratch = Path(folder)
        member = find_database(backup, scratch)
        other = postgresql if member.name == postgresql.MEMBER else sqlite
        if other is not engine:
            raise UnusableError(
                f"is a backup of {other.NAME}, but this site uses {engine.NAME}: check DATABASE_URL"
            )
        _check_migrations(engine.copy_and_check(member, scratch))
        key = _read_key(member.with_name(KEY))
        (scratch / KEY).write_text(key + "\n")
        _require_servers_stopped()
        kept = Path(tempfile.mkdtemp(prefix=f"replaced-{timezone.now():%Y%m%d}-", dir=data))
        try:
            _replace_database(scratch, kept, key)
        except Exception:
            shutil.rmtree(kept)
            raise
        (scratch / KEY).replace(data / KEY)
    return kept


def _replace_database(scratch: Path, kept: Path, key: str) -> None:
    engine = ENGINES[connection.vendor]
    with contextlib.suppress(FileNotFoundError):
        shutil.copyfile(settings.DATA_DIR / KEY, kept / KEY)
    with database_lock():
        if engine is postgresql and has_site():
            back_up(kept / "speed-backup.zip")
        with engine.replacing(scratch, kept):
            call_command("migrate", backup=False, interactive=False, verbosity=0)
            if missing := schema.missing_columns():
                raise UnusableError(f"is damaged: its database has no {missing[0]}")
            with transaction.atomic():
                ids.skip_ahead()
                Restore.objects.create()
                WelcomeLink.objects.revoke_all()  # Any of them may have been revoked since.
                SignInCode.objects.all().delete()
                after_restore()
                if env.secret("SPEED_SECRET_KEY") not in {"", key}:
                    _sign_sessions_again(key)


def _check_migrations(applied: Migrations) -> None:
    if _FIRST_MIGRATION not in applied:
        raise UnusableError("is not a Speed backup: its database holds no Speed site")
    if unknown := applied - MigrationLoader(None).disk_migrations.keys():
        raise UnusableError(
            f"is from a newer Speed, or one with other apps ({'.'.join(min(unknown))} is not in "
            "this one): upgrade first"
        )


def _read_key(path: Path) -> str:
    try:
        key = path.read_text("utf-8-sig").strip()
    except UnicodeDecodeError:
        key = ""
    except FileNotFoundError:
        if not (key := env.secret("SPEED_SECRET_KEY")):
            raise UnusableError(
                f"has no {KEY} file beside its database, and without it every guest would be "
                "lost: add the site's own, or set SPEED_SECRET_KEY"
            ) from None
    if len(key) < MIN_KEY_LENGTH:
        raise UnusableError(f"is damaged: its {KEY} file holds no key")
    return key


def _require_servers_stopped() -> None:
    """One with another data folder would play on, and write its results into the backup's."""
    lapsed_by = time.monotonic() + LEASE_MS / 1000 + 1
    while asyncio.run(runtime.is_running_anywhere()):
        if time.monotonic() > lapsed_by:
            raise CommandError("A server of this site is still running: stop them all first.")
        time.sleep(0.2)


def _sign_sessions_again(old_key: str) -> None:
    """With the site's key, which is not the backup's. A guest has no other way back in."""
    settings.SECRET_KEY_FALLBACKS = [old_key]
    for session in Session.objects.iterator():
        data = session.get_decoded()
        user = auth.get_user_model().objects.filter(pk=data.get(auth.SESSION_KEY, 0)).first()
        if user and data[auth.HASH_SESSION_KEY] in {*user.get_session_auth_fallback_hash()}:
            data[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
        session.session_data = SessionStore().encode(data)
        session.save(update_fields=["session_data"])
    for row in Device.objects.select_related("user").iterator():
        if row.auth_hash in {*row.user.get_session_auth_fallback_hash()}:
            Device.objects.filter(pk=row.pk).update(auth_hash=row.user.get_session_auth_hash())
