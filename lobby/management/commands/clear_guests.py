from typing import Any

from django.core.management.base import BaseCommand

from lobby import guests


class Command(BaseCommand):
    help = "Deletes expired sessions, and guests who have not played in their first week."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Guests deleted: {guests.clear_unused()}")
