import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import BinaryField, DateField, DecimalField, DurationField, Field, Model, TimeField, UUIDField

from legalindex.backups.layout import FORMAT, MANIFEST, Migration, own_apps, stored_fields, tables_after
from legalindex.backups.tables import create_tables
from legalindex.bulk import indexing_afterwards, write_rows
from legalindex.jobs.kinds import Progress, ignore_progress

# What a site makes by being started, before anyone has used it.
DISPOSABLE = {"accounts.onetimelink", "accounts.failedsignin", "jobs.job"}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, NotImplementedError)
BATCH = 5000
WRITTEN_AS_TEXT = (DateField, TimeField, DurationField, DecimalField, UUIDField, BinaryField)


def restore_backup(path: Path, progress: Progress = ignore_progress) -> None:
    """Into an installation that holds no data. The caller rebuilds the search index."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            migrations = {(app, name) for app, name in manifest["migrations"]}
            loader = MigrationLoader(connection)
            if manifest["format"] > FORMAT or not migrations <= loader.graph.nodes.keys():
                raise ValidationError(
                    f"{path.name} was made by a newer legalindex. Upgrade first. Nothing was restored."
                )
            _refuse_if_in_use(loader)
            models = tables_after(loader, migrations)
            _check(archive, manifest["tables"], models)
            _migrate_to(migrations, loader)
            try:
                _load(archive, manifest["tables"], models, progress)
            finally:
                call_command("migrate", verbosity=0, skip_checks=True)
    except (*DAMAGE, IntegrityError, DataError) as fault:
        raise ValidationError(
            f"{path.name} is damaged, cut short or not a legalindex backup ({fault}). Nothing was restored."
        ) from fault


def _refuse_if_in_use(loader: MigrationLoader) -> None:
    applied = [migration for migration in loader.applied_migrations if migration in loader.graph.nodes]
    tables = tables_after(loader, applied) if applied else {}
    if any(model._base_manager.exists() for label, model in tables.items() if label not in DISPOSABLE):
        raise ValidationError(
            "This installation already holds data, which a restore would overwrite. Point LEGALINDEX_DATA at an "
            "empty folder, or DATABASE_URL at an empty database. Nothing was restored."
        )


def _check(archive: zipfile.ZipFile, tables: dict[str, Any], models: dict[str, type[Model]]) -> None:
    if broken := archive.testzip():
        raise ValueError(f"{broken} fails its checksum")
    for label, model in models.items():
        if set(tables[label]["columns"]) != set(stored_fields(model)):
            raise ValueError(f"{label} has the wrong columns")
        with archive.open(f"tables/{label}.jsonl") as member:
            if sum(piece.count(b"\n") for piece in iter(partial(member.read, 2**20), b"")) != tables[label]["rows"]:
                raise ValueError(f"{label} has the wrong number of rows")
    for name in archive.namelist():
        if ".." in PurePosixPath(name).parts or "//" in name or "\\" in name:
            raise ValueError(f"{name} lies outside the storage")


def _migrate_to(migrations: set[Migration], loader: MigrationLoader) -> None:
    """Forwards or backwards, which is safe because the tables are empty."""
    if not loader.applied_migrations:
        create_tables(loader, {node for node in loader.graph.nodes if node[0] in own_apps()} - migrations)
        return
    for app in sorted(own_apps()):
        last = max((name for owner, name in migrations if owner == app), default="zero")
        applied = {name for owner, name in loader.applied_migrations if owner == app}
        if last != max(applied, default="zero"):
            call_command("migrate", app, last, verbosity=0, skip_checks=True)


@transaction.atomic
def _load(archive: zipfile.ZipFile, tables: dict[str, Any], models: dict[str, type[Model]], progress: Progress) -> None:
    """Foreign keys are checked at the end, so the order of the tables is no matter."""
    total, done = sum(table["rows"] for table in tables.values()) or 1, 0
    with connection.cursor() as cursor:
        for model in models.values():
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        with indexing_afterwards(models.values()):
            for label, model in models.items():
                known = stored_fields(model)
                fields = [known[column] for column in tables[label]["columns"]]
                for rows in _rows_in(archive, label, fields):
                    # Not through the models, because saving one would stamp its dates anew.
                    write_rows(model, fields, rows)
                    progress((done := done + len(rows)) / total)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
    connection.check_constraints()
    for name in archive.namelist():
        if name.startswith("files/"):
            default_storage.delete(stored := name.removeprefix("files/"))
            with archive.open(name) as member:
                default_storage.save(stored, File(member))


def _rows_in(archive: zipfile.ZipFile, label: str, fields: list[Field]) -> Iterator[list[list[Any]]]:
    """In batches. What JSON has no type for was written as text."""
    as_text = [(at, field.to_python) for at, field in enumerate(fields) if isinstance(field, WRITTEN_AS_TEXT)]
    with io.BufferedReader(archive.open(f"tables/{label}.jsonl")) as member:  # type: ignore[type-var]
        while lines := list(islice(member, BATCH)):
            rows = json.loads(b"[%s]" % b",".join(lines))
            for row in rows:
                if len(row) != len(fields):
                    raise ValueError(f"{label} has a row of the wrong length")
                for at, to_python in as_text:
                    row[at] = to_python(row[at])
            yield rows
