from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("legislation", "0007_facts"),
        ("topics", "0004_withheld"),
    ]

    operations = [
        migrations.AddField(
            model_name="indexedcode",
            name="managed",
            field=models.BooleanField(default=False),
        ),
    ]
