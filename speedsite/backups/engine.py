"""What a backup needs from each kind of database."""

from pathlib import Path
from typing import Protocol, TypeAlias
from zipfile import ZipFile

Migrations: TypeAlias = set[tuple[str, str]]


class DamagedError(Exception):
    """The backup does not hold a whole site."""


class Engine(Protocol):
    NAME: str
    MEMBER: str
    """The file in the zip by which this engine's backups are known."""

    def dump(self, archive: ZipFile, scratch: Path) -> None:
        """Add the database as it is at one moment."""

    def unpack(self, archive: ZipFile, folder: Path) -> Migrations:
        """Extract and check the database. Gives the migrations that had been applied to it."""
