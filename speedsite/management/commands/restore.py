from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error

from speedsite.ops.backups.engine import UnusableError
from speedsite.ops.backups.finding import path_of
from speedsite.ops.backups.restoring import restore
from speedsite.ops.database.site import location


class Command(BaseCommand):
    help = "Puts a backup in place of the site's data, which is kept aside. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "backup",
            help="a backup, zipped or not, a copy of a data folder, or - for standard input",
        )

    def handle(self, *args: str, backup: str, **options: Any) -> None:
        path = path_of(backup)
        try:
            kept = restore(path)
        except UnusableError as error:
            raise CommandError(f"{path} {error}. Nothing was changed.") from error
        except (OSError, Error) as error:
            why = str(error).partition("\n")[0]
            raise CommandError(f"{path} was not restored to {location()}: {why}") from error
        self.stdout.write(
            f"Restored {path} to {location()}. Anything that it replaced is in {kept}"
        )
