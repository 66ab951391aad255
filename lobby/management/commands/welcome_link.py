from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from lobby.accounts.access import welcome_links
from lobby.models import WelcomeLink


class Command(BaseCommand):
    help = "Prints a link that lets whoever opens it into a private site. It works for a week."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--revoke", action="store_true", help="withdraw every welcome link, and print none"
        )

    def handle(self, *args: Any, revoke: bool, **options: Any) -> None:
        if revoke:
            WelcomeLink.objects.revoke_all()
            self.stdout.write("No welcome link works now. Those who have come in stay in.")
            return
        self.stdout.write(settings.SPEED_PUBLIC_URL + welcome_links.make_link().get_absolute_url())
        if not settings.SPEED_PUBLIC_URL:
            self.stderr.write("Put the site's address in front of that.")
