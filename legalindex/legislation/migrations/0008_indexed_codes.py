"""A code's place in an index moves here from `topics`, with its rows."""

from typing import Any

from django.db import migrations, models


def forget_deleted_indexes(apps: Any, schema_editor: object) -> None:
    indexes = apps.get_model("topics", "Index").objects.values("pk")
    apps.get_model("legislation", "Import").objects.exclude(index_id=None).exclude(index_id__in=indexes).update(
        index_id=None
    )


class Migration(migrations.Migration):
    dependencies = [
        ("legislation", "0007_facts"),
        ("topics", "0005_facts"),
        ("indexing", "0010_additions"),
        ("judgments", "0008_confine_corrected"),
    ]

    operations = [
        migrations.RunSQL(
            "ALTER TABLE topics_indexedcode RENAME TO legislation_indexedcode",
            "ALTER TABLE legislation_indexedcode RENAME TO topics_indexedcode",
        ),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    "IndexedCode",
                    [
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("index", models.ForeignKey("topics.index", models.CASCADE, related_name="indexed_codes")),
                        ("code", models.ForeignKey("legislation.code", models.CASCADE, related_name="indexed_codes")),
                        (
                            "source",
                            models.ForeignKey(
                                "legislation.import", models.SET_NULL, null=True, related_name="indexed_codes"
                            ),
                        ),
                        ("managed", models.BooleanField(default=False)),
                        ("excerpts_only", models.BooleanField(default=False)),
                        ("withheld", models.BooleanField(default=False)),
                    ],
                    options={
                        "constraints": [models.UniqueConstraint(fields=("index", "code"), name="a_code_joins_once")]
                    },
                ),
                migrations.AddField(
                    "code",
                    "indexes",
                    models.ManyToManyField("topics.index", through="legislation.IndexedCode", related_name="codes"),
                ),
            ]
        ),
        migrations.RunPython(forget_deleted_indexes, migrations.RunPython.noop),
    ]
