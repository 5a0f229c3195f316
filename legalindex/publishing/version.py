"""A value that changes with every commit that could change what visitors see.

Database triggers write it, in the transaction of the change itself, so no service can forget to. Every table is watched
unless `UNWATCHED` names it. The version's own table is no model, since it has no place in a backup.
"""

from functools import cache

from django.apps import apps
from django.db import connection, transaction

TABLE = "public_version"
# No public page reads these, and they change often or at a stranger's will.
UNWATCHED: tuple[str, ...] = ("django_", "auth_", "jobs_", "audit_", "accounts_failedsignin")
# What visitors keep for themselves. The pages that show it are never cached.
UNWATCHED += tuple(
    f"publishing_{name}"
    for name in ("signup", "subscriber", "follow", "digest", "countedaction", "selection", "prepareddownload")
)

# The stamps are random, so that no version comes back after a rollback or a restore. SQLite has one writer, so one row
# serves. It has only triggers for each row.
_SQLITE_TABLE = [
    f"CREATE TABLE IF NOT EXISTS {TABLE} (id integer PRIMARY KEY, stamp integer NOT NULL)",
    f"INSERT OR REPLACE INTO {TABLE} VALUES (1, random())",
]
_SQLITE_TRIGGER = f"""
    CREATE TRIGGER IF NOT EXISTS {{name}} AFTER {{event}} ON {{table}} BEGIN UPDATE {TABLE} SET stamp = random(); END
"""
# On PostgreSQL a transaction replaces the stamp in any row that no other holds, or else adds a row. So no writer waits
# for another, and the table has as many rows as there were ever writers at one moment.
_POSTGRESQL_TABLE = [
    f"CREATE TABLE IF NOT EXISTS {TABLE} (id bigserial PRIMARY KEY, stamp uuid NOT NULL DEFAULT gen_random_uuid())",
    f"""
    CREATE OR REPLACE FUNCTION replace_{TABLE}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF current_setting('legalindex.version_replaced', true) IS DISTINCT FROM 'yes' THEN
            UPDATE {TABLE} SET stamp = DEFAULT WHERE id = (SELECT id FROM {TABLE} LIMIT 1 FOR UPDATE SKIP LOCKED);
            IF NOT FOUND THEN
                INSERT INTO {TABLE} DEFAULT VALUES;
            END IF;
            -- This lasts until the transaction ends, and a rollback to a savepoint undoes it with the stamp.
            PERFORM set_config('legalindex.version_replaced', 'yes', true);
        END IF;
        RETURN NULL;
    END $$
    """,
]
_POSTGRESQL_TRIGGER = f"""
    CREATE OR REPLACE TRIGGER {{name}} AFTER {{event}} ON {{table}} EXECUTE FUNCTION replace_{TABLE}()
"""
# Any number that no other advisory lock uses.
_POSTGRESQL_LOCK = "SELECT pg_advisory_xact_lock(7305)"


def public_version() -> tuple:
    """Read it before the data. A commit in between then leaves newer data under a version that has already ended."""
    watch_tables()
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT stamp FROM {TABLE} ORDER BY id")
        return tuple(cursor.fetchall())


@cache
def watch_tables() -> None:
    """Add the triggers that are missing, once in each process. A migration can add a table, or remake one without."""
    on_sqlite = connection.vendor == "sqlite"
    tables = {model._meta.db_table for model in apps.get_models(include_auto_created=True) if model._meta.managed}
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master" if on_sqlite else "SELECT tgname FROM pg_trigger")
        existing = {name for (name,) in cursor.fetchall()}
    trigger = _SQLITE_TRIGGER if on_sqlite else _POSTGRESQL_TRIGGER
    missing = [
        trigger.format(name=name, event=event, table=connection.ops.quote_name(table))
        for table in sorted(tables)
        for event in ("insert", "update", "delete")
        if not table.startswith(UNWATCHED) and (name := f"pv_{event}_{table}"[:63]) not in existing
    ]
    if not missing:
        return
    if on_sqlite:
        _run([*_SQLITE_TABLE, *missing])
        return
    _run([_POSTGRESQL_LOCK, *_POSTGRESQL_TABLE])
    # One at a time, since a transaction that locked every table could deadlock with a decision.
    for statement in missing:
        _run([_POSTGRESQL_LOCK, statement])


@transaction.atomic
def _run(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
