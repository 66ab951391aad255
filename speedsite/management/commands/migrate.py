from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.core.management import CommandError, CommandParser
from django.core.management.commands import migrate
from django.db import Error, connection, transaction

from speedsite.ops.backups import automatic
from speedsite.ops.database import ids, schema, site


class Command(migrate.Command):
    help = "Backs the site up, and then updates the database's schema. It is safe to interrupt."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--no-backup", action="store_false", dest="backup", help="take no backup first"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        has_site = site.has_site()
        self._wants_backup = options["backup"] and has_site
        if not (options["plan"] or options["check_unapplied"]):
            if not has_site and (kept := automatic.set_earlier_ones_aside()):
                self.stderr.write(
                    f"There was a site here before, whose backups are now in {kept}. If you want "
                    "it, check DATABASE_URL, or stop this one and run `speedsite restore`."
                )
            schema.record_finished_migrations()
        with ExitStack() as self._step:
            super().handle(*args, **options)

    def migration_progress_callback(
        self, action: str, migration: Any = None, fake: bool = False
    ) -> None:
        """Django calls it before each migration, and again once that has been recorded."""
        if action in {"apply_start", "unapply_start"}:
            self._back_up_once()
            if migration.atomic or connection.vendor == "sqlite":
                self._step.enter_context(_all_or_nothing())
        elif action in {"apply_success", "unapply_success"}:
            self._step.close()
        super().migration_progress_callback(action, migration, fake)

    def _back_up_once(self) -> None:
        if not self._wants_backup:
            return
        try:
            backup = automatic.back_up_before_migrating()
        except (OSError, Error) as error:
            why = str(error).partition("\n")[0]
            raise CommandError(
                f"The database was not migrated, because its backup failed ({why}): mend that, "
                "choose another SPEED_BACKUP_DIR, or run `speedsite migrate --no-backup`."
            ) from error
        self._wants_backup = False
        self.stdout.write(f"Backed up to {backup} before migrating.")
        self.stdout.flush()


@contextmanager
def _all_or_nothing() -> Iterator[None]:
    """One transaction for a migration and its record, where Django often takes two."""
    # SQLite's schema editor needs the checks off, and cannot do that inside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic(), ids.kept():
        yield
        if connection.vendor == "postgresql":
            connection.check_constraints()  # A restore's next migration fails on deferred ones.
