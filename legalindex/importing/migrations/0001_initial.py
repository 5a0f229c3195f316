"""Uploads, drafts and open rows move here from `legislation`, with their rows."""

import uuid
from typing import Any

from django.conf import settings
from django.db import migrations, models


def forget_deleted_indexes(apps: Any, schema_editor: object) -> None:
    indexes = apps.get_model("topics", "Index").objects.values("pk")
    apps.get_model("importing", "Upload").objects.exclude(index_id=None).exclude(index_id__in=indexes).update(
        index_id=None
    )


class Migration(migrations.Migration):
    dependencies = [
        ("legislation", "0008_indexed_codes"),
        ("topics", "0006_move_indexed_codes"),
        ("jobs", "0004_index"),
    ]

    operations = [
        migrations.RunSQL(
            "ALTER TABLE legislation_upload RENAME TO importing_upload",
            "ALTER TABLE importing_upload RENAME TO legislation_upload",
        ),
        migrations.RunSQL(
            "ALTER TABLE legislation_draft RENAME TO importing_draft",
            "ALTER TABLE importing_draft RENAME TO legislation_draft",
        ),
        migrations.RunSQL(
            "ALTER TABLE legislation_openrow RENAME TO importing_openrow",
            "ALTER TABLE importing_openrow RENAME TO legislation_openrow",
        ),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    "Upload",
                    [
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "content",
                            models.CharField(
                                choices=[("codes", "Legislation"), ("topics", "Topics"), ("filings", "Filings")],
                                max_length=10,
                            ),
                        ),
                        ("name", models.TextField()),
                        ("index_id", models.BigIntegerField(null=True)),
                        ("language", models.CharField(blank=True, max_length=12)),
                        ("excerpts_only", models.BooleanField(default=False)),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("reading", "Being read"),
                                    ("ready", "Waiting for confirmation"),
                                    ("importing", "Being imported"),
                                    ("done", "Imported"),
                                ],
                                default="reading",
                                max_length=10,
                            ),
                        ),
                        ("folder", models.UUIDField(default=uuid.uuid4)),
                        ("file_names", models.JSONField(default=list)),
                        ("faults", models.JSONField(default=list)),
                        ("messages", models.JSONField(default=list)),
                        ("job", models.ForeignKey("jobs.job", models.SET_NULL, null=True, related_name="+")),
                        (
                            "source",
                            models.ForeignKey("legislation.import", models.SET_NULL, null=True, related_name="+"),
                        ),
                        (
                            "created_by",
                            models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"),
                        ),
                        ("created_at", models.DateTimeField(auto_now_add=True)),
                    ],
                ),
                migrations.CreateModel(
                    "Draft",
                    [
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("upload", models.ForeignKey("importing.upload", models.CASCADE, related_name="drafts")),
                        ("position", models.PositiveIntegerField()),
                        ("content", models.JSONField()),
                        ("matches", models.JSONField(default=dict)),
                        ("summary", models.JSONField(default=dict)),
                        ("left_out", models.BooleanField(default=False)),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(fields=("upload", "position"), name="one_draft_a_position")
                        ]
                    },
                ),
                migrations.CreateModel(
                    "OpenRow",
                    [
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("source", models.ForeignKey("legislation.import", models.CASCADE, related_name="open_rows")),
                        ("cells", models.JSONField()),
                        ("digest", models.CharField(db_index=True, max_length=64)),
                        ("problem", models.TextField()),
                        ("conflict", models.BooleanField(default=False)),
                        ("closed", models.BooleanField(default=False)),
                    ],
                ),
            ]
        ),
        migrations.RunPython(forget_deleted_indexes, migrations.RunPython.noop),
    ]
