from pathlib import Path

import dj_database_url
import pytest
from django.db import connection
from django.db.utils import ConnectionHandler

from legalindex.publishing import version


def layout(database):
    """Each table's columns, keys and indexes without their names, and whether it has rows."""
    found = {}
    with database.cursor() as cursor:
        # A web process adds the table of versions when it first needs it.
        for table in set(database.introspection.table_names(cursor)) - {version.TABLE}:
            columns = {(c.name, c.null_ok) for c in database.introspection.get_table_description(cursor, table)}
            constraints = database.introspection.get_constraints(cursor, table).values()
            keys = {(tuple(each["columns"]), bool(each["unique"]), each["foreign_key"]) for each in constraints}
            cursor.execute(f'SELECT count(*) FROM "{table}"')
            # The search app's migrations do run, and its full-text tables keep rows of their own.
            found[table] = (columns, keys, cursor.fetchone()[0] > 0 and not table.startswith("search_"))
    return found


def test_a_new_database_has_what_running_every_migration_gives(db, installation):
    installation.run("migrate", "--skip-checks")
    url = installation.env["DATABASE_URL"] or f"sqlite:///{installation.env['LEGALINDEX_DATA']}/legalindex.sqlite3"
    migrated = ConnectionHandler({"default": dj_database_url.parse(url)})["default"]
    try:
        assert layout(migrated) == layout(connection)
    finally:
        migrated.close()


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite keeps no statistics here")
def test_a_restored_database_has_statistics(installation):
    """Without them, each expert's next article takes a tenth of a second in a large index."""
    installation.run("restore", Path(__file__).with_name("0.3.0.zip"))
    assert installation.query("SELECT 1 FROM pg_stats WHERE tablename = 'indexing_unit' AND attname = 'stage'")
