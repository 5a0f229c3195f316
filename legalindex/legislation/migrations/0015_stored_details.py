"""An act's details become statements: what it had at first, and what each later import wrote over that."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.utils import timezone

_NAMES = ("aliases", "jurisdiction", "repealed_on")


def record_statements(apps: Any, schema_editor: object) -> None:
    Code, Edition, Import, Statement = (
        apps.get_model("legislation", name) for name in ("Code", "Edition", "Import", "Statement")
    )
    editions = Edition._base_manager
    if not editions.exists():
        return
    overwritten = defaultdict(list)
    for source in Import.objects.filter(overwritten__has_key="codes").order_by("-pk"):
        for code_id, before in source.overwritten.pop("codes").items():
            if source.reversed_at is None:
                overwritten[int(code_id)].append((source, before))
        source.save(update_fields=["overwritten"])
    first_sources = dict(editions.order_by("-pk").values_list("code", "source"))
    statements = []
    for pk, aliases, jurisdiction, repealed_on in Code.objects.exclude(edition=None).values_list("pk", *_NAMES):
        values = {"aliases": aliases, "jurisdiction": jurisdiction, "repealed_on": repealed_on and str(repealed_on)}
        later = []
        for source, before in overwritten[pk]:
            stated = {name: values[name] for name in _NAMES if name in before and values[name]}
            values |= {name: before[name] for name in _NAMES if name in before}
            if "aliases" in stated:
                stated["aliases"] = [alias for alias in stated["aliases"] if alias not in values["aliases"]]
            own = editions.filter(code=pk)
            edition = own.filter(source=source).last() or own.filter(repeated_by=source).last()
            later.append(Statement(code_id=pk, edition=edition, source=source, values=stated))
        at_first = {name: value for name, value in values.items() if value}
        statements += [Statement(code_id=pk, source_id=first_sources[pk], values=at_first), *reversed(later)]
    Statement.objects.bulk_create(statements, batch_size=500)
    editions.filter(published=False, reversed=False, in_force_from__gt=timezone.localdate()).update(embargoed=True)
    apps.get_model("jobs", "Job").objects.create(kind="upgrade-editions", key="upgrade-editions", queue="upgrade")


class Migration(migrations.Migration):
    dependencies = [("legislation", "0014_statements")]
    operations = [migrations.RunPython(record_statements, migrations.RunPython.noop)]
