from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def ask_for_changes(apps: Any, schema_editor: object) -> None:
    if apps.get_model("legislation", "Edition").objects.exists():
        apps.get_model("jobs", "Job").objects.create(kind="record-changes", key="record-changes", queue="upgrade")


class Migration(migrations.Migration):

    dependencies = [
        ('legislation', '0009_imports'), ('jobs', '0002_language')
    ]

    operations = [
        migrations.AddField(
            model_name='edition',
            name='follows',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='legislation.edition'),
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('new', 'New'), ('amended', 'Amended'), ('renumbered', 'Renumbered'), ('repealed', 'Repealed')], max_length=10)),
                ('with_act', models.BooleanField(default=False)),
                ('in_force_from', models.DateField()),
                ('dated', models.BooleanField()),
                ('recorded_at', models.DateTimeField()),
                ('after', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='legislation.placement')),
                ('article', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='legislation.article')),
                ('before', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='legislation.placement')),
                ('code', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='legislation.code')),
                ('edition', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='legislation.edition')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('kind', 'renumbered'), _negated=True), fields=['in_force_from', 'id'], name='change_by_day')],
                'constraints': [models.UniqueConstraint(fields=('edition', 'article', 'with_act'), name='one_change_an_article')],
            },
        ),
        migrations.RunPython(ask_for_changes, migrations.RunPython.noop),
    ]
