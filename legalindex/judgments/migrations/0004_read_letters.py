from django.apps.registry import Apps
from django.db import migrations

SAME = ("source_type", "number", "year", "region", "article", "paragraph")


def read_letters(apps: Apps, schema_editor: object) -> None:
    """Give stored provisions the letters that their passage cites. Nothing else of them changes."""
    from legalindex.citations.rulings import read_ruling

    provisions = apps.get_model("judgments", "RuledProvision").objects
    for pk, ruling in list(apps.get_model("judgments", "Judgment").objects.values_list("pk", "ruling")):
        for decision in read_ruling(ruling).decisions:
            for cited in (each for each in decision.objects + decision.parameters if each.letters):
                same = {name: getattr(cited, name) for name in (*SAME, "start")}
                provisions.filter(decision__judgment=pk, **same).update(letters=" ".join(cited.letters))


class Migration(migrations.Migration):
    dependencies = [("judgments", "0003_letters")]
    operations = [migrations.RunPython(read_letters, migrations.RunPython.noop)]
