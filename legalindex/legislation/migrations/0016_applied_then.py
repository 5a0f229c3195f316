from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('legislation', '0015_stored_details'),
    ]

    operations = [
        migrations.AddField(
            model_name='edition',
            name='applied_then',
            field=models.BooleanField(default=False),
        ),
    ]
