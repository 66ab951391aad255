from django.db import connection, transaction


def wait_for_tables() -> None:
    """Before `long_queries`, so that a locked table fails as soon as it would on any page.

    On SQLite, no lock keeps a reader waiting.
    """
    if connection.vendor != "postgresql":
        return
    tables = connection.introspection.django_table_names(only_existing=True)
    names = ", ".join(map(connection.ops.quote_name, sorted(tables)))
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"LOCK TABLE {names} IN ACCESS SHARE MODE")
