from typing import Any

from django.db import migrations


def ask_for_kinds(apps: Any, schema_editor: object) -> None:
    if apps.get_model("judgments", "Judgment").objects.exists():
        apps.get_model("jobs", "Job").objects.create(kind="read-kinds", key="read-kinds", queue="upgrade")


class Migration(migrations.Migration):
    dependencies = [("judgments", "0006_kind")]
    operations = [migrations.RunPython(ask_for_kinds, migrations.RunPython.noop)]
