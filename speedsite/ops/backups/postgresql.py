"""PostgreSQL's part of a backup is each table's rows. The migrations give the rest.

Not pg_dump, which has to be installed and as new as the server, and which behind PgBouncer leaves
an empty `search_path` on a connection that the site goes on to use.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated
from zipfile import ZipFile

import msgspec
from django.db import DataError, IntegrityError, connection, transaction
from django.db.backends.utils import CursorWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from speedsite.ops.backups.engine import Migrations, UnusableError

NAME = "PostgreSQL"
MEMBER = "postgresql.json"


class Contents(msgspec.Struct):
    migrations: Migrations
    columns: dict[Annotated[str, msgspec.Meta(pattern=r"^\w+$")], list[str]]
    """By table."""
    sequences: dict[str, int]
    """The last ID given out, by table. It may be a deleted user's, whom a session still names."""


def dump(archive: ZipFile, scratch: Path) -> None:
    with transaction.atomic(), connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute("SET LOCAL DateStyle = ISO; SET LOCAL statement_timeout = 0")
        contents = Contents(_applied(), {}, {})
        for table in sorted(_site_tables()):
            columns = contents.columns[table] = _columns_of(cursor, table)
            with (
                archive.open(_member(table), "w", force_zip64=True) as file,
                cursor.copy(f"COPY {_quoted([table])} ({_quoted(columns)}) TO STDOUT") as rows,
            ):
                file.writelines(rows)
            if sequence := _sequence_of(cursor, table):
                cursor.execute(f"SELECT last_value FROM {_quoted([sequence])}")
                [contents.sequences[table]] = cursor.fetchone()
    archive.writestr(MEMBER, msgspec.json.encode(contents, order="deterministic"))


def copy_and_check(member: Path, scratch: Path) -> Migrations:
    contents = _read_contents(member)
    shutil.copyfile(member, scratch / MEMBER)
    for name in map(_member, contents.columns):
        if not (member.parent / name).is_file():
            raise UnusableError(f"is damaged: it has no {name}")
        (scratch / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(member.parent / name, scratch / name)
    return contents.migrations


@contextmanager
def replacing(scratch: Path, kept: Path) -> Iterator[None]:
    """One transaction, so a failure leaves the database as it was."""
    contents = _read_contents(scratch / MEMBER)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL statement_timeout = 0")
        if tables := _site_tables():
            cursor.execute(f"DROP TABLE {_quoted(tables)}")
        _migrate_to(contents.migrations)
        tables = _site_tables()
        if missing := tables - contents.columns.keys():
            raise UnusableError(f"is damaged: it has no {_member(min(missing))}")
        connection.check_constraints()  # TRUNCATE refuses while any check is pending.
        cursor.execute(f"TRUNCATE {_quoted(tables)}")
        try:
            for table in tables:
                _fill(cursor, table, contents, scratch)
            connection.check_constraints()
        except (DataError, IntegrityError) as error:
            why = str(error).partition("\n")[0]
            raise UnusableError(f"is damaged: {why}") from error
        cursor.execute(f"ANALYZE {_quoted(tables)}")
        yield


def _fill(cursor: CursorWrapper, table: str, contents: Contents, scratch: Path) -> None:
    columns = _quoted(contents.columns[table])
    with (
        connection.wrap_database_errors,
        (scratch / _member(table)).open("rb") as file,
        cursor.copy(f"COPY {_quoted([table])} ({columns}) FROM STDIN") as rows,
    ):
        shutil.copyfileobj(file, rows)
    if last := contents.sequences.get(table):
        cursor.execute("SELECT setval(%s, %s)", [_sequence_of(cursor, table), last])


def _migrate_to(migrations: Migrations) -> None:
    """Make the tables as they were when the backup was taken."""
    executor = MigrationExecutor(connection)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [(step, False) for step, _ in whole if (step.app_label, step.name) in migrations]
    executor.migrate(None, plan=plan)


def _applied() -> Migrations:
    return set(MigrationRecorder(connection).applied_migrations())


def _site_tables() -> set[str]:
    """Not by today's models: the database may be from an earlier or a later release."""
    applied, loader = _applied(), MigrationLoader(connection)
    existing = set(connection.introspection.table_names())
    if applied - loader.disk_migrations.keys():  # A later one, whose tables only their names tell.
        prefixes = ("django_", *{f"{app}_" for app, _ in applied})
        return {name for name in existing if name.startswith(prefixes)}
    state = loader.graph.make_state([key for key in applied if key in loader.graph])
    models = [*state.apps.get_models(include_auto_created=True), MigrationRecorder.Migration]
    return existing & {model._meta.db_table for model in models}


def _columns_of(cursor: CursorWrapper, table: str) -> list[str]:
    cursor.execute(
        "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass"
        " AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum",
        [_quoted([table])],
    )
    return [name for [name] in cursor.fetchall()]


def _sequence_of(cursor: CursorWrapper, table: str) -> str | None:
    sequences = connection.introspection.get_sequences(cursor, table)
    return sequences[0]["name"] if sequences else None


def _read_contents(path: Path) -> Contents:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Contents)
    except msgspec.DecodeError as error:
        raise UnusableError(f"is damaged: its {MEMBER} cannot be read") from error


def _member(table: str) -> str:
    return f"tables/{table}.tsv"


def _quoted(names: Iterable[str]) -> str:
    return ", ".join('"{}"'.format(name.replace('"', '""')) for name in names)
