from typing import Any

from django.core.management.base import BaseCommand

from lobby.accounts import guests
from speedsite.ops import unplayed


class Command(BaseCommand):
    help = "Deletes expired sessions, and guests, tables and rooms with no play after a week."

    def handle(self, *args: Any, **options: Any) -> None:
        unplayed.clear_now()
        self.stdout.write(f"Guests deleted: {guests.clear_unused()}")
