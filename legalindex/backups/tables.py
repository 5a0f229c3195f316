"""Makes the tables of an empty database."""

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from legalindex.backups.layout import REBUILT_APP


def create_tables(loader: MigrationLoader) -> None:
    """Straight from the models, which takes a fraction of the time that running every migration would.

    Only the search app's migrations are run, since they hold SQL of their own.
    """
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.app_label != REBUILT_APP:
                editor.create_model(model)
        skipped = [(app, name) for app, name in sorted(loader.graph.nodes) if app != REBUILT_APP]
        recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in skipped)
    call_command("migrate", verbosity=0, skip_checks=True)
