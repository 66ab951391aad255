import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from speedsite.ops.backups.writing import back_up
from speedsite.ops.database.site import location


class Command(BaseCommand):
    help = "Writes the database and the secret key to one file. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        # Not as a Path, which would drop the slash.
        parser.add_argument(
            "target",
            nargs="?",
            default=".",
            help="a file, or a folder to put one in; a folder that ends in / is made if need be",
        )

    def handle(self, *args: str, target: str | Path, **options: Any) -> None:
        path = Path(os.path.expanduser(target))  # noqa: PTH111 (Path's raises on an unknown user)
        if target == "-":
            raise CommandError("A backup is written to a file or a folder, not to standard output.")
        try:
            is_folder = str(target).endswith(("/", "/.")) or path.is_dir()
            if is_folder and path.is_file():
                raise CommandError(f"{path} is a file, not a folder: move it, or choose another.")
            if is_folder:
                path /= f"speed-backup-{timezone.now():%Y%m%d-%H%M%S}.zip"
            back_up(path, make_folder=is_folder)
        except OSError as error:
            raise CommandError(f"{path} cannot be written ({error.strerror}).") from error
        self.stdout.write(f"Backed up {location()} to {path}")
