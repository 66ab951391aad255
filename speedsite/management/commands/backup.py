from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from speedsite.backups import back_up


class Command(BaseCommand):
    help = "Writes the database and the secret key to one file. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "target", nargs="?", type=Path, default=Path(), help="a file, or a folder to put one in"
        )

    def handle(self, *args: str, target: Path, **options: Any) -> None:
        if target.is_dir():
            target /= f"speed-backup-{timezone.now():%Y%m%d-%H%M%S}.zip"
        try:
            back_up(target)
        except OSError as error:
            raise CommandError(f"{target} cannot be written ({error.strerror}).") from error
        self.stdout.write(f"Backed up {settings.DATA_DIR} to {target}")
