"""The audit log moves here from `accounts`, with its rows."""

from typing import Any

from django.conf import settings
from django.db import migrations, models


def forget_deleted_indexes(apps: Any, schema_editor: object) -> None:
    indexes = apps.get_model("topics", "Index").objects.values("pk")
    apps.get_model("audit", "AuditEntry").objects.exclude(index_id=None).exclude(index_id__in=indexes).update(
        index_id=None
    )


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_people"), ("topics", "0005_facts")]

    operations = [
        migrations.RunSQL(
            "ALTER TABLE accounts_auditentry RENAME TO audit_auditentry",
            "ALTER TABLE audit_auditentry RENAME TO accounts_auditentry",
        ),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    "AuditEntry",
                    [
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("made_at", models.DateTimeField(auto_now_add=True)),
                        ("action", models.CharField(max_length=100)),
                        ("subject", models.TextField(blank=True)),
                        ("index_id", models.BigIntegerField(db_index=True, null=True)),
                        (
                            "made_by",
                            models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"),
                        ),
                    ],
                ),
            ]
        ),
        migrations.RunPython(forget_deleted_indexes, migrations.RunPython.noop),
    ]
