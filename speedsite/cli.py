"""The `speedsite` command: Django's management commands with this site's settings."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "speedsite.settings")
    execute_from_command_line(sys.argv)
