from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("learning", "0002_embedding_learning_modelversion_compression_and_more")]

    operations = [
        migrations.AddField(
            model_name="modelversion", name="file_format", field=models.PositiveSmallIntegerField(default=0)
        ),
    ]
