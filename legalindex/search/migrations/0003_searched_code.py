from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def ask_for_rebuild(apps: Any, schema_editor: object) -> None:
    """The stored terms are those of the earlier tokeniser."""
    apps.get_model("search", "SearchText").objects.all().delete()
    if apps.get_model("legislation", "Code").objects.exists():
        apps.get_model("jobs", "Job").objects.create(kind="index-library", key="index-library", queue="upgrade")


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0004_index"),
        ("search", "0002_full_text_index"),
    ]

    operations = [
        migrations.CreateModel(
            name="SearchedCode",
            fields=[
                (
                    "code",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="searched",
                        serialize=False,
                        to="legislation.code",
                    ),
                ),
                ("stamp", models.BigIntegerField()),
                ("embedding_kind", models.TextField(blank=True)),
                ("words", models.TextField()),
                ("terms", models.TextField()),
                ("articles", models.BinaryField()),
                ("columns", models.BinaryField()),
                ("counts", models.BinaryField()),
                ("vectors", models.BinaryField(default=b"")),
            ],
        ),
        migrations.RunPython(ask_for_rebuild, migrations.RunPython.noop),
    ]
