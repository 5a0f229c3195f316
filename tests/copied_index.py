"""The index that most tests start from is imported once, and its rows are copied after that."""

import copy
import secrets
import uuid

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.utils import timezone

from legalindex.audit.models import AuditEntry
from legalindex.jobs.models import Job
from legalindex.legislation.models import Import
from legalindex.topics.models import Index
from tests.library import make_index

_imported = {}


def copied_index():
    """Only into an empty library, since the rows keep their ids."""
    if any(model.objects.exists() for model in (Index, Import, Job, AuditEntry)):
        return make_index()
    if not _imported:
        index = make_index()
        tables = [each for each in apps.get_models() if each.__module__.startswith("legalindex.")]
        tables = [table for table in tables if table._meta.app_label != "accounts" and table._base_manager.exists()]
        rows = {table: list(table._base_manager.all()) for table in tables}
        _imported.update(rows=rows, at=timezone.now())
        return index
    age = timezone.now() - _imported["at"]
    with transaction.atomic(), connection.cursor() as cursor:
        for table, rows in _imported["rows"].items():
            table._base_manager.bulk_create([_as_new(row, age) for row in rows])
        for statement in connection.ops.sequence_reset_sql(no_style(), list(_imported["rows"])):
            cursor.execute(statement)
    return Index.objects.get()


def _as_new(row, age):
    """With stamps of its own, so that nothing that a process keeps in memory passes from test to test."""
    row = copy.copy(row)
    for field in row._meta.concrete_fields:
        if (value := getattr(row, field.attname)) is None:
            continue
        if field.name in ("tree_stamp", "stamp", "version"):
            setattr(row, field.attname, uuid.uuid4() if isinstance(value, uuid.UUID) else secrets.randbits(62))
        elif isinstance(field, models.DateTimeField):
            setattr(row, field.attname, value + age)
    return row
