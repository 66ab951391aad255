"""Finding the backup in what someone hands over: unzipped, zipped again, or a data folder."""

import os
import re
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path
from urllib.parse import unquote

from django.conf import settings

from speedsite.config import env
from speedsite.ops.backups import postgresql, sqlite
from speedsite.ops.backups.engine import UnusableError

MAX_DEPTH = 20
_ENCRYPTED = 0x1
_ZIP_HEADER = b"PK"


def path_of(typed: str) -> Path:
    """It may have been pasted from a file manager, or be a bare name in the data folder."""
    tidy = env.unquoted(typed)
    if tidy.startswith("file://"):
        tidy = unquote(tidy.removeprefix("file://"))
    meant = Path("/dev/stdin" if tidy == "-" else os.path.expanduser(tidy))  # noqa: PTH111 (Path's raises on an unknown user)
    places = Path(typed), meant, settings.SPEED_BACKUP_DIR / meant, settings.DATA_DIR / meant
    return next(filter(os.path.exists, places), meant)


def find_database(path: Path, scratch: Path) -> Path:
    """The file by which its engine is known. The rest of the backup is beside that."""
    for _ in range(MAX_DEPTH):
        if path.is_dir():
            path = _choose_in(path)
        elif not path.exists():
            raise UnusableError("does not exist")
        elif not path.is_file():  # A pipe.
            path = _copy(path, scratch)
        elif path.name == postgresql.MEMBER or _starts_with(path, sqlite.HEADER):
            return path
        elif _starts_with(path, _ZIP_HEADER):
            path = _unzip(path, scratch)
        elif path.name == sqlite.MEMBER:
            raise UnusableError(f"is damaged: its {path.name} is not a database")
        elif not path.stat().st_size:
            raise UnusableError("is empty")
        else:
            raise UnusableError(
                "is not a Speed backup, which is a zip file: if it is another kind of archive, "
                "unpack it and name the folder"
            )
    raise UnusableError("is not a Speed backup: it has folders or zip files nested too deep")


def _choose_in(folder: Path) -> Path:
    entries = [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX"))]
    if members := [path for path in entries if path.name in {sqlite.MEMBER, postgresql.MEMBER}]:
        return members[0]
    backups = [*folder.glob("speed-*.zip")] or [*folder.glob("backups/speed-*.zip")]
    if len(backups) > 1:
        # By the date in its name: a copy's own time is that of the copying.
        newest = max(backups, key=lambda path: re.findall("[0-9]+", path.name))
        raise UnusableError(
            f"holds several backups: name one, such as the newest, {newest.relative_to(folder)}"
        )
    zips = [path for path in entries if path.suffix.lower() == ".zip"]
    choices = backups or zips or [path for path in entries if path.is_dir()] or entries
    if len(choices) != 1:
        raise UnusableError(
            f"has no {sqlite.MEMBER} or {postgresql.MEMBER} at its top, and no single zip file or "
            "folder to look in: name the backup itself"
        )
    return choices[0]


def _starts_with(path: Path, header: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(header)) == header


def _copy(path: Path, scratch: Path) -> Path:
    with path.open("rb") as pipe, tempfile.NamedTemporaryFile(dir=scratch, delete=False) as file:
        shutil.copyfileobj(pipe, file)
    return Path(file.name)


def _unzip(path: Path, scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if member.flag_bits & _ENCRYPTED:
                    raise UnusableError("has a password: unzip it, and name the folder")
                member.filename = member.filename.replace("\\", "/")  # As PowerShell writes them.
                archive.extract(member, folder)
    except NotImplementedError as error:
        raise UnusableError("has an unusual compression: unzip it, and name the folder") from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise UnusableError(f"is damaged or cut short ({error}): copy it again") from error
    return folder
