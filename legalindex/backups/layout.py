"""What a backup holds."""

from collections.abc import Iterable

from django.apps import apps
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

FORMAT = 1
MANIFEST = "manifest.json"
# Backups made from the pages wait in this folder of the storage, and are not copied into later ones.
OWN_FOLDER = "backups"
# Files that readers asked for wait here for a day, and are not copied either.
DOWNLOADS_FOLDER = "downloads"
# Derived, and different on each database: it is built afresh on restoring.
REBUILT_APP = "search"

Migration = tuple[str, str]


def own_apps() -> set[str]:
    return {app.label for app in apps.get_app_configs() if app.name.startswith("legalindex.")} - {REBUILT_APP}


def tables_after(loader: MigrationLoader, migrations: Iterable[Migration]) -> dict[str, type[Model]]:
    """The models as these migrations leave them, by label."""
    state = loader.project_state(sorted(migrations))
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.label_lower: model for model in models if model._meta.app_label in own_apps()}


def stored_fields(model: type[Model]) -> dict[str, Field]:
    """By column, without those that the database computes."""
    return {field.attname: field for field in model._meta.concrete_fields if not field.generated}
