"""Makes the tables of an empty database."""

from collections.abc import Collection

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from legalindex.backups.layout import REBUILT_APP, Migration


def create_tables(loader: MigrationLoader, later: Collection[Migration] = ()) -> None:
    """Straight from the models, which takes a fraction of the time that running every migration would.

    With `later`, the tables are as they were before those migrations, and the caller migrates when it has filled them.
    The search app's migrations are always run, since they hold SQL of their own.
    """
    skipped = sorted(node for node in loader.graph.nodes if node[0] != REBUILT_APP and node not in later)
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in (loader.project_state(skipped).apps if later else apps).get_models():
            if model._meta.app_label != REBUILT_APP:
                editor.create_model(model)
        recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in skipped)
    if not later:
        call_command("migrate", verbosity=0, skip_checks=True)
