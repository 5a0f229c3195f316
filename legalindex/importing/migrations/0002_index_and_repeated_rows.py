"""An upload's index becomes a foreign key, and an open row records the imports that repeat it and its conflicts."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("importing", "0001_initial"), ("legislation", "0009_imports")]

    operations = [
        migrations.RenameField("upload", "index_id", "index"),
        migrations.AlterField(
            "upload", "index", models.ForeignKey("topics.index", models.CASCADE, null=True, related_name="uploads")
        ),
        migrations.AddField("openrow", "repeated_by", models.ManyToManyField("legislation.import", related_name="+")),
        migrations.CreateModel(
            "RowConflict",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("row", models.ForeignKey("importing.openrow", models.CASCADE, related_name="conflicts")),
                ("decision", models.ForeignKey("indexing.decision", models.CASCADE, related_name="+")),
            ],
        ),
    ]
