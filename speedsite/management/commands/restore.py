from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from speedsite.backups import restore


class Command(BaseCommand):
    help = "Puts a backup in place of the site's data, which is kept aside. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backup", type=Path, help="a file that `speedsite backup` wrote")

    def handle(self, *args: str, backup: Path, **options: Any) -> None:
        try:
            kept = restore(backup)
        except OSError as error:
            raise CommandError(f"{error.filename or backup}: {error.strerror}.") from error
        self.stdout.write(f"Restored. What was there before is in {kept}")
