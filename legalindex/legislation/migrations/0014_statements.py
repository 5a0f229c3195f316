
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('legislation', '0013_find_corrected_targets'),
    ]

    operations = [
        migrations.AddField(
            model_name='article',
            name='may_continue',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='legislation.article'),
        ),
        migrations.AddField(
            model_name='code',
            name='act_date',
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name='code',
            name='act_type',
            field=models.TextField(blank=True, default=''),
        ),
        migrations.AddField(
            model_name='code',
            name='authority',
            field=models.TextField(blank=True, default=''),
        ),
        migrations.AddField(
            model_name='code',
            name='official_link',
            field=models.TextField(blank=True, default=''),
        ),
        migrations.AddField(
            model_name='code',
            name='summary',
            field=models.TextField(blank=True, default=''),
        ),
        migrations.AddField(
            model_name='edition',
            name='embargoed',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='edition',
            name='file_digest',
            field=models.CharField(blank=True, default='', max_length=64),
        ),
        migrations.AddField(
            model_name='edition',
            name='reminded',
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name='Statement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('values', models.JSONField()),
                ('code', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='statements', to='legislation.code')),
                ('edition', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='statements', to='legislation.edition')),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='statements', to='legislation.import')),
            ],
        ),
    ]
