from typing import Any

from django.db import migrations, models
from django.utils import timezone


def watch_since_the_last_check(apps: Any, schema_editor: object) -> None:
    own = apps.get_model("publishing", "Selection").objects.filter(pk=models.OuterRef("selection"))
    apps.get_model("publishing", "SelectionItem").objects.update(watched_since=own.values("checked_at"))


class Migration(migrations.Migration):
    dependencies = [("publishing", "0005_removed_items_and_download_contents")]
    operations = [
        migrations.AddField("selection", "checked_changes", models.JSONField(default=list)),
        migrations.AddField("selectionitem", "watched_since", models.DateTimeField(default=timezone.now)),
        migrations.RunPython(watch_since_the_last_check, migrations.RunPython.noop),
    ]
