"""When a grammar changes, add a migration that depends on the last one of `jobs` and has the operation `RELINK`."""

from typing import Any

from django.db import migrations


def ask_for_relinking(apps: Any, schema_editor: object) -> None:
    apps.get_model("legislation", "LinkedEdition").objects.all().delete()
    if apps.get_model("legislation", "Edition")._base_manager.exists():
        jobs = apps.get_model("jobs", "Job").objects
        jobs.get_or_create(key="relink", state="waiting", defaults={"kind": "relink", "queue": "long"})


RELINK = migrations.RunPython(ask_for_relinking, migrations.RunPython.noop)
