from django.apps.registry import Apps
from django.db import migrations
from django.db.models.functions import Left


def read_kinds(apps: Apps, schema_editor: object) -> None:
    """Stored texts say in their opening whether they are a judgment or an order."""
    from legalindex.formats.judgments import kind_of

    judgments = apps.get_model("judgments", "Judgment").objects
    for pk, opening in list(judgments.exclude(text="").values_list("pk", Left("text", 5000))):
        judgments.filter(pk=pk).update(kind=kind_of(opening))


class Migration(migrations.Migration):
    dependencies = [("judgments", "0006_kind")]
    operations = [migrations.RunPython(read_kinds, migrations.RunPython.noop)]
