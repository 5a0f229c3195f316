from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('publishing', '0003_selections_and_downloads'),
    ]

    operations = [
        migrations.AddField(
            model_name='digest',
            name='fingerprints',
            field=models.JSONField(default=list),
        ),
    ]
