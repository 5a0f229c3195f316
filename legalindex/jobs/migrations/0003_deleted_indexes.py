"""A job may name an index that no longer exists."""

from typing import Any

from django.db import migrations


def forget_deleted_indexes(apps: Any, schema_editor: object) -> None:
    indexes = apps.get_model("topics", "Index").objects.values("pk")
    apps.get_model("jobs", "Job").objects.exclude(index_id=None).exclude(index_id__in=indexes).update(index_id=None)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_language"), ("topics", "0005_facts")]

    operations = [
        migrations.RunPython(forget_deleted_indexes, migrations.RunPython.noop),
    ]
