from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from lobby import private


class Command(BaseCommand):
    help = "Prints a link that lets whoever opens it into a private site. It works for a week."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(settings.SPEED_PUBLIC_URL + private.welcome_path())
        if not settings.SPEED_PUBLIC_URL:
            self.stderr.write("Put the site's address in front of that.")
