from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("legislation", "0006_partial_editions"),
    ]

    operations = [
        migrations.AddField(
            model_name="edition",
            name="repeated_by",
            field=models.ManyToManyField(related_name="repeated_editions", to="legislation.import"),
        ),
    ]
