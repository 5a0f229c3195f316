from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def ensure_schema() -> None:
    """Create or upgrade the tables. The lock lets several commands start on an empty folder at once."""
    with FileLock(settings.DATA / "schema.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
