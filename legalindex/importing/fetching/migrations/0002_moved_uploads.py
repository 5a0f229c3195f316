"""Uploads have moved to `importing`."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("provenance", "0001_initial"), ("importing", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    "watch",
                    "upload",
                    models.ForeignKey("importing.upload", models.SET_NULL, null=True, related_name="+"),
                ),
            ]
        ),
    ]
