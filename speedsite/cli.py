"""The `speedsite` command: Django's management commands with this site's settings."""

import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import DatabaseError

from speedsite import __version__
from speedsite.config import env
from speedsite.serving.prepare import migrate

# These need no tables, or see to them themselves. Any other sets up an empty database first.
_WORK_WITHOUT_TABLES = {
    "backup",
    "check",
    "collectstatic",
    "compilemessages",
    "dbshell",
    "diffsettings",
    "findstatic",
    "makemessages",
    "makemigrations",
    "migrate",
    "restore",
    "runserver",
    "serve",
    "showmigrations",
    "sqlmigrate",
    "squashmigrations",
    "startapp",
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "speedsite.settings")
    try:
        _run(sys.argv)
    except (ImproperlyConfigured, DatabaseError) as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(_one_sentence(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _run(argv: list[str]) -> None:
    command = argv[1] if len(argv) > 1 else "help"
    if command == "version" or "--version" in argv:  # Django would answer with its own.
        print(f"speedsite {__version__}")
        return
    if command == "restore":
        os.environ["SPEED_RESTORING"] = "on"
    if command == "runserver" and not env.text("SPEED_DEBUG"):
        os.environ["SPEED_DEBUG"] = "on"
    # Read now, because Django would set a malformed setting aside and carry on without apps.
    if not any(word.startswith("--settings") for word in argv) and settings.INSTALLED_APPS:
        _set_up_empty_database(command, argv)
    execute_from_command_line(argv)


def _set_up_empty_database(command: str, argv: list[str]) -> None:
    if command in _WORK_WITHOUT_TABLES or {"-h", "--help"} & set(argv):
        return
    django.setup()
    if command in get_commands():
        migrate(only_if_empty=True)


def _one_sentence(error: Exception) -> str:
    if isinstance(error, DatabaseError):
        why = str(error).partition("\n")[0].rstrip(".")
        return f"The database cannot be used ({why}): check DATABASE_URL and SPEED_DATA_DIR."
    return str(error)
