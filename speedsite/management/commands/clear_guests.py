from typing import Any

from django.core.management.base import BaseCommand

from lobby.accounts import guests
from speedsite.ops import unplayed
from stats.summaries import day_cache


class Command(BaseCommand):
    help = "Deletes expired sessions, and guests, tables and rooms with no play after a week."

    def handle(self, *args: Any, **options: Any) -> None:
        day_cache.refresh()  # The funnel counts them first.
        unplayed.clear_now()
        self.stdout.write(f"Guests deleted: {guests.clear_unused()}")
