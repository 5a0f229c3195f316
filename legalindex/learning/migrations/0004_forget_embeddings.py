"""The embeddings of 0.2.0 are of another format, and are never looked up again."""

from typing import Any

from django.db import migrations


def forget_embeddings(apps: Any, schema_editor: object) -> None:
    apps.get_model("learning", "Embedding").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("learning", "0003_file_format")]

    operations = [migrations.RunPython(forget_embeddings, migrations.RunPython.noop)]
