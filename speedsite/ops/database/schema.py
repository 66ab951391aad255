"""What the migrations say that the database has, against what it has."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState


class Part(NamedTuple):
    table: str
    kind: Literal["column", "indexed column", "index or constraint"]
    name: str


def missing_columns() -> list[str]:
    """Of a database that has had every migration."""
    expected = _parts_of(MigrationLoader(None).project_state())
    missing = expected - _parts_found(expected)
    return sorted(f"{table}.{name}" for table, kind, name in missing if kind == "column")


def record_finished_migrations() -> None:
    """Django commits a migration and then records it, and 0.2.0 could be killed in between."""
    loader = MigrationLoader(connection)
    graph, applied = loader.graph, loader.applied_migrations.keys() & loader.graph.nodes.keys()
    next_ones = [
        migration
        for key, migration in graph.nodes.items()
        if key not in applied
        and all(parent.key in applied for parent in graph.node_map[key].parents)
        # One that is not atomic may have stopped halfway, and is written to be run again.
        if migration and (migration.atomic or connection.vendor == "sqlite")
    ]
    if not next_ones:
        return
    state = graph.make_state(sorted(applied))
    before = _parts_of(state)
    for migration in next_ones:
        after = _parts_of(migration.mutate_state(state))
        changed = before ^ after
        if changed and _parts_found(changed) & changed == after - before:
            MigrationRecorder(connection).record_applied(migration.app_label, migration.name)
            record_finished_migrations()
            return


def _parts_of(state: ProjectState) -> set[Part]:
    parts = set()
    for (app, model_name), model in state.models.items():
        if "swappable" in model.options or not model.options.get("managed", True):
            continue  # Such as Django's own user, which has no table.
        table = model.options.get("db_table", f"{app}_{model_name}")
        for name, field in model.fields.items():
            column = field.db_column or (f"{name}_id" if field.is_relation else name)
            if not field.many_to_many:
                parts.add(Part(table, "column", column))
            if field.db_index and not field.unique:
                parts.add(Part(table, "indexed column", column))
        for each in (*model.options["indexes"], *model.options["constraints"]):
            parts.add(Part(table, "index or constraint", each.name))
    return parts


def _parts_found(wanted: Iterable[Part]) -> set[Part]:
    """All the parts of those tables."""
    found = set()
    read_constraints = _sqlite_constraints if connection.vendor == "sqlite" else _constraints
    with connection.cursor() as cursor:
        for table in {part.table for part in wanted} & {*connection.introspection.table_names()}:
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)} LIMIT 0")
            found |= {Part(table, "column", column[0]) for column in cursor.description}
            for name, indexed in read_constraints(cursor, table).items():
                found.add(Part(table, "index or constraint", name))
                found.add(Part(table, "indexed column", indexed))
    return found


def _constraints(cursor: CursorWrapper, table: str) -> dict[str, str]:
    """By name, each index and constraint, with the columns that it indexes."""
    found = connection.introspection.get_constraints(cursor, table).items()
    return {
        name: ",".join(filter(None, each["columns"])) if each["index"] else ""
        for name, each in found
    }


def _sqlite_constraints(cursor: CursorWrapper, table: str) -> dict[str, str]:
    """Django's own way fails on a table with a check such as `IN (1, 3, 6)`."""
    cursor.execute("SELECT sql FROM sqlite_master WHERE name = %s", [table])
    constraints = dict.fromkeys(re.findall(r'CONSTRAINT "(\w+)"', cursor.fetchone()[0]), "")
    cursor.execute(
        "SELECT list.name, coalesce(group_concat(info.name), '')"
        " FROM pragma_index_list(%s) list, pragma_index_info(list.name) info GROUP BY list.name",
        [table],
    )
    return constraints | dict(cursor.fetchall())
