import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from speedsite.backups import KEY, restore
from speedsite.config import env


class Command(BaseCommand):
    help = "Puts a backup in place of the site's data, which is kept aside. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backup", type=Path, help="a file that `speedsite backup` wrote")

    def handle(self, *args: str, backup: Path, **options: Any) -> None:
        backup = Path(os.path.expanduser(backup))  # noqa: PTH111 (Path's raises on an unknown user)
        try:
            if backup.is_dir():
                raise CommandError(f"{backup} is a folder: {_advice_on(backup)}")
            kept = restore(backup)
        except OSError as error:
            raise CommandError(f"{error.filename or backup}: {error.strerror}.") from error
        self.stdout.write(f"Restored. Anything that it replaced is in {kept}")
        key_file = settings.DATA_DIR / KEY
        if env.secret("SPEED_SECRET_KEY") not in {"", key_file.read_text().strip()}:
            self.stdout.write(
                f"SPEED_SECRET_KEY is not the backup's key, which is now in {key_file}. "
                "Unset it or set it to that, or everyone will be signed out."
            )
        if settings.REDIS_URL:
            self.stdout.write(
                "Before you start the site, delete the speed:* keys from its Redis: "
                "they may be ahead of the backup."
            )


def _advice_on(folder: Path) -> str:
    newest = max(folder.glob("speed-*.zip"), key=lambda path: path.stat().st_mtime, default=None)
    return f"name one backup in it, such as the newest, {newest}" if newest else "name a backup."
