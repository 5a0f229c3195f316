"""The number of the index becomes a foreign key."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]

    operations = [
        migrations.RenameField("auditentry", "index_id", "index"),
        migrations.AlterField(
            "auditentry", "index", models.ForeignKey("topics.index", models.SET_NULL, null=True, related_name="+")
        ),
    ]
