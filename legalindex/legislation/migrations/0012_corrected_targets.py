import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("legislation", "0011_status_and_recognised_text")]

    operations = [
        migrations.AddField(
            model_name="linkcorrection",
            name="target_article",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="legislation.article"
            ),
        ),
        migrations.AddField(
            model_name="linkcorrection", name="target_digest", field=models.CharField(blank=True, max_length=64)
        ),
        migrations.AddField(
            model_name="linkcorrection", name="occurrence", field=models.PositiveIntegerField(default=0)
        ),
        migrations.AddField(
            model_name="linkcorrection", name="occurrences", field=models.PositiveIntegerField(default=0)
        ),
    ]
