"""`importing` has taken over three tables, and an import's index becomes a foreign key."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("legislation", "0008_indexed_codes"), ("provenance", "0002_moved_uploads")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel("Draft"),
                migrations.DeleteModel("Upload"),
                migrations.DeleteModel("OpenRow"),
            ]
        ),
        migrations.RenameField("import", "index_id", "index"),
        migrations.AlterField(
            "import", "index", models.ForeignKey("topics.index", models.SET_NULL, null=True, related_name="imports")
        ),
        migrations.AddField("import", "allows_branches", models.BooleanField(default=False)),
    ]
