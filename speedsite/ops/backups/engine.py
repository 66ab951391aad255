"""What a backup needs from each kind of database."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, TypeAlias
from zipfile import ZipFile

KEY = "secret_key"

Migrations: TypeAlias = set[tuple[str, str]]


class UnusableError(Exception):
    """A backup cannot be restored. The message says why, and follows the backup's name."""


class Engine(Protocol):
    NAME: str
    MEMBER: str
    """The file in the zip by which this engine's backups are known."""

    def dump(self, archive: ZipFile, scratch: Path) -> None:
        """Add the database as it is at one moment."""

    def copy_and_check(self, member: Path, scratch: Path) -> Migrations:
        """Copy an unzipped backup's database. Gives the migrations that had been applied to it."""

    def replacing(self, scratch: Path, kept: Path) -> AbstractContextManager[None]:
        """Inside this, queries go to the backup's data. It replaces the site's unless that raises.

        `kept` is for any files that it replaces.
        """
