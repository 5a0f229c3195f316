import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from legalindex.backups.layout import own_apps
from legalindex.backups.tables import create_tables
from legalindex.backups.writing import save_backup
from legalindex.importing.unfinished import remove_unfinished_import
from legalindex.jobs.running import finish_upgrade
from legalindex.learning.steering import replace_outdated_models
from legalindex.search.embedding import request_library_embeddings

# Any number that no other program on the same PostgreSQL database uses.
ADVISORY_LOCK = 7_465_318


def ensure_schema() -> None:
    """Create or upgrade the tables. SQLite is backed up before an upgrade."""
    with schema_lock():
        executor = MigrationExecutor(connection)
        applied, known = executor.loader.applied_migrations, executor.loader.graph.nodes
        if any(migration[0] in own_apps() and migration not in known for migration in applied):
            raise ValidationError("This data was last opened by a newer legalindex. Upgrade. Nothing was changed.")
        if not applied:
            create_tables(executor.loader)
        elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite" and any(app in own_apps() for app, _ in applied):
                path = settings.DATA / f"before-upgrade-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip"
                print(f"Upgrading the database, after a backup to {path}", file=sys.stderr)
                save_backup(path)
            call_command("migrate", verbosity=0, skip_checks=True)
        remove_unfinished_import()
        finish_upgrade()
        replace_outdated_models()
        request_library_embeddings()


@contextmanager
def schema_lock() -> Iterator[None]:
    """Lets several processes start on an empty database at once, on one machine or on many."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA / "schema.lock"):
            yield
        return
    # In a transaction on a connection of its own, because behind a pooler a session's lock would pass to others.
    with closing(connections.create_connection("default")) as holder, holder.cursor() as cursor:
        cursor.execute("BEGIN")
        # Those who wait must give their connection back, or they could leave a pooler none for the holder's work.
        while not cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [ADVISORY_LOCK]).fetchone()[0]:
            cursor.execute("ROLLBACK")
            time.sleep(0.1)
            cursor.execute("BEGIN")
        yield
        cursor.execute("COMMIT")
