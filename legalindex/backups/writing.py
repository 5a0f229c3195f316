import base64
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from legalindex.backups.layout import (
    DOWNLOADS_FOLDER,
    FORMAT,
    MANIFEST,
    OWN_FOLDER,
    own_apps,
    stored_fields,
    tables_after,
)
from legalindex.jobs.kinds import Progress, ignore_progress


def save_backup(path: Path, progress: Progress = ignore_progress) -> None:
    """The file appears whole or not at all, readable by its owner alone. Only a backup is ever overwritten."""
    if path.exists() and not (zipfile.is_zipfile(path) and zipfile.Path(path, MANIFEST).exists()):
        raise ValidationError(f"{path} exists and is not a backup. Choose another name. Nothing was written.")
    if not path.parent.is_dir():
        raise ValidationError(f"There is no folder {path.parent}. Nothing was written.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / "backup"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            write_backup(file, progress)
        draft.replace(path)


def write_backup(file: IO[bytes], progress: Progress = ignore_progress) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with _snapshot():
            loader = MigrationLoader(connection)
            migrations = sorted(applied for applied in loader.applied_migrations if applied[0] in own_apps())
            models, tables = tables_after(loader, migrations), {}
            for done, (label, model) in enumerate(models.items()):
                progress(0.9 * done / len(models))
                with archive.open(f"tables/{label}.jsonl", "w", force_zip64=True) as member:
                    tables[label] = _write_table(model, member)
        # Files are written before the rows that name them, so every file of the snapshot is there by now.
        for name in _stored_files(""):
            with (
                suppress(FileNotFoundError),
                default_storage.open(name) as stored,
                archive.open(f"files/{name}", "w", force_zip64=True) as member,
            ):
                shutil.copyfileobj(stored, member)
        manifest = {"format": FORMAT, "made_at": timezone.now().isoformat(), "migrations": migrations, "tables": tables}
        archive.writestr(MANIFEST, json.dumps(manifest))


@contextmanager
def _snapshot() -> Iterator[None]:
    """One unchanging view of the database. Not `atomic`, which on SQLite would keep everyone else from writing."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_table(model: type[Model], member: IO[bytes]) -> dict[str, Any]:
    columns = list(stored_fields(model))
    encode, count = json.JSONEncoder(default=_as_text).encode, 0
    for row in model._base_manager.order_by("pk").values_list(*columns).iterator():
        member.write(f"{encode(row)}\n".encode())
        count += 1
    return {"columns": columns, "rows": count}


def _as_text(value: object) -> str:
    """In the form that each field's `to_python` reads. Django's own encoder would cut off microseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _stored_files(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (f"{folder}{name}" for name in files)
        for name in folders:
            if f"{folder}{name}" not in (OWN_FOLDER, DOWNLOADS_FOLDER):
                yield from _stored_files(f"{folder}{name}/")
