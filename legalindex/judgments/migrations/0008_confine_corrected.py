from django.apps.registry import Apps
from django.db import migrations

ADMIN = 3


def confine_corrected(apps: Apps, schema_editor: object) -> None:
    """Nothing records what a stored correction changed, so each counts as its author's word."""
    judgments = apps.get_model("judgments", "Judgment").objects
    for judgment in judgments.filter(checked_by__role__lt=ADMIN).only("pk"):
        judgment.confined_in.add(*judgment.filed_in.all())


class Migration(migrations.Migration):
    dependencies = [("judgments", "0007_read_kinds")]
    operations = [migrations.RunPython(confine_corrected, migrations.RunPython.noop)]
