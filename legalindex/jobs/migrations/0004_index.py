"""The number of the index becomes a foreign key."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0003_deleted_indexes")]

    operations = [
        migrations.RemoveIndex("job", "jobs_job_index_i_8afa6c_idx"),
        migrations.RenameField("job", "index_id", "index"),
        migrations.AlterField(
            "job",
            "index",
            models.ForeignKey("topics.index", models.CASCADE, null=True, related_name="+", db_index=False),
        ),
        migrations.AddIndex("job", models.Index(fields=["index", "kind"], name="jobs_job_index_i_8afa6c_idx")),
    ]
