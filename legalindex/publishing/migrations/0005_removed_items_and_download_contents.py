import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('legislation', '0015_stored_details'),
        ('publishing', '0004_digest_fingerprints'),
        ('topics', '0006_move_indexed_codes'),
    ]

    operations = [
        migrations.AddField(
            model_name='prepareddownload',
            name='contents',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='selectionitem',
            name='public_title',
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name='selectionitem',
            name='article',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='legislation.article'),
        ),
        migrations.AlterField(
            model_name='selectionitem',
            name='code',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='legislation.code'),
        ),
        migrations.AlterField(
            model_name='selectionitem',
            name='topic',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='topics.topic'),
        ),
    ]
