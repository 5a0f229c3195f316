from typing import Any

from django.db import migrations


def ask_for_letters(apps: Any, schema_editor: object) -> None:
    if apps.get_model("judgments", "Judgment").objects.exists():
        apps.get_model("jobs", "Job").objects.create(kind="read-letters", key="read-letters", queue="upgrade")


class Migration(migrations.Migration):
    dependencies = [("judgments", "0003_letters"), ("jobs", "0002_language")]
    operations = [migrations.RunPython(ask_for_letters, migrations.RunPython.noop)]
