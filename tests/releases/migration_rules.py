"""What in a migration would break the last release's servers: see docs/developing/migrations.md."""

from django.db import migrations as m
from django.db import models

from realtime.online_index import AddIndexOnline

_HARMLESS = (m.CreateModel, m.AlterModelOptions, m.AlterModelManagers, m.RemoveIndex)


def faults(migration, state):
    """`state` is the project before `migration`. It is left as it is."""
    if getattr(migration, "safe_because", ""):
        return []
    state, app, found = state.clone(), migration.app_label, []
    new = {op.name_lower for op in migration.operations if isinstance(op, m.CreateModel)}
    for operation in migration.operations:
        is_new = getattr(operation, "model_name", "").lower() in new
        if not is_new and (fault := _fault(operation, migration, state)):
            found.append(f"{operation.describe()}: {fault}")
        operation.state_forwards(app, state)
    return found


def _fault(operation, migration, state):
    def field_before(change):
        return state.models[migration.app_label, change.model_name_lower].fields[change.name]

    match operation:
        case m.AddField(field=field) if not _may_be_left_out(field):
            return "the old release inserts rows without it, so it needs db_default or null=True"
        case m.AddField(field=field) if field.db_index or field.unique:
            return "its index locks the table, so give db_index=False and use AddIndexOnline"
        case m.AlterField(field=field) if not _accepts_as_much(field_before(operation), field):
            return "the old release may not be able to write to it, so add another field"
        case AddIndexOnline() if migration.atomic:
            return "it locks the table unless the migration has atomic = False"
        case m.SeparateDatabaseAndState(database_operations=[], state_operations=changes):
            removed = [field_before(each) for each in changes if isinstance(each, m.RemoveField)]
            if not all(map(_may_be_left_out, removed)):
                return "the new release inserts rows without it, so first give it db_default"
        case m.AddField() | m.AlterField() | AddIndexOnline() | m.RemoveConstraint():
            pass
        case m.AddIndex():
            return "it locks the table, so use AddIndexOnline"
        case _ if not isinstance(operation, _HARMLESS):
            return "the old release may depend on what it changes; if not, say why in safe_because"
    return None


def _may_be_left_out(field):
    return field.null or field.many_to_many or field.db_default is not models.NOT_PROVIDED


def _accepts_as_much(old, new):
    (_, old_kind, _, was), (_, new_kind, _, now) = old.deconstruct(), new.deconstruct()
    changed = {key for key in was | now if was.get(key) != now.get(key)}
    changed -= {*old.non_db_attrs, "default"} - {"db_column"}
    if new.null:
        changed.discard("null")
    if "db_default" in now:
        changed.discard("db_default")
    if old.max_length and (new.max_length or 0) > old.max_length:
        changed.discard("max_length")
    return old_kind == new_kind and not changed
