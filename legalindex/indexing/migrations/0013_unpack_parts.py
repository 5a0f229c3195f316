"""An excerpt's part was text such as "2@2010-01-01.57": its paragraph, its day and a serial number."""

from typing import Any

from django.db import migrations


def unpack_parts(apps: Any, schema_editor: object) -> None:
    for unit in apps.get_model("indexing", "Unit").objects.filter(paragraph__contains="@"):
        unit.paragraph, _at, dated = unit.paragraph.partition("@")
        unit.as_of, _dot, serial = dated.partition(".")
        unit.serial = int(serial or 0)
        unit.save(update_fields=["paragraph", "as_of", "serial"])


class Migration(migrations.Migration):
    dependencies = [("indexing", "0012_paragraph_and_date")]

    operations = [migrations.RunPython(unpack_parts, migrations.RunPython.noop)]
