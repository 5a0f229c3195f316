"""Starting an index, changing its settings, and deleting one that was made by mistake."""

from functools import partial
from itertools import count
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from legalindex.accounts.audit import log_action
from legalindex.accounts.models import AuditEntry, User
from legalindex.indexing.models import Decision
from legalindex.indexing.retraining import request_training
from legalindex.indexing.writer import delete_units
from legalindex.jobs.models import Job
from legalindex.legislation.models import Content, Import, Upload
from legalindex.legislation.services import lock_library
from legalindex.topics.models import Index
from legalindex.topics.services import create_index, update_index
from legalindex.workflows.tree import set_leaves_only
from legalindex.workflows.uploads import discard_upload


@transaction.atomic
def start_index(*, title: str, by: User, slug: str = "", **fields: str) -> Index:
    """Without a slug, one is made from the title."""
    stem = slugify(title)[:60] or "index"
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    slug = slug or next(free for free in slugs if not Index.objects.filter(slug=free).exists())
    index = create_index(slug=slug, title=title, **fields)
    log_action(by=by, action=gettext_noop("made an index"), subject=title, index_id=index.pk)
    return index


def has_legislation(index: Index) -> bool:
    return index.indexed_codes.exists() or index.units.exists()


@transaction.atomic
def change_settings(*, index: Index, by: User, **fields: Any) -> None:
    changed = {name: value for name, value in fields.items() if getattr(index, name) != value}
    if not changed:
        return
    if "unit" in changed:
        lock_library()
        if has_legislation(index):
            raise ValidationError(_("What is filed can change only while the index has no legislation."))
    if "leaves_only" in changed:
        set_leaves_only(index, changed["leaves_only"])
        request_training(index)
    update_index(index=index, **changed)
    subject = ", ".join(f"{name} = {value}" for name, value in changed.items())
    log_action(by=by, action=gettext_noop("changed the settings"), subject=subject, index_id=index.pk)


def has_decisions(index: Index) -> bool:
    """Undone and imported ones count too, since each is a record of someone's work. Reversed imports do not."""
    return Decision.objects.filter(unit__index=index, source__reversed_at=None).exists()


@transaction.atomic
def delete_index(*, index: Index, by: User) -> None:
    """Its topics, roles and models go with it. Its codes and judgments stay in the library."""
    lock_library()
    # A decision holds a shared lock on this row, so none can arrive after the check.
    if not Index.objects.select_for_update().filter(pk=index.pk):
        return
    if has_decisions(index):
        raise ValidationError(_("This index holds decisions, so it cannot be deleted. Nothing was changed."))
    own, title = {"index_id": index.pk}, f"{index.title} ({index.slug})"
    uploads = list(Upload.objects.filter(**own))
    for name in index.model_versions.exclude(file="").values_list("file", flat=True):
        transaction.on_commit(partial(default_storage.delete, name), robust=True)
    delete_units(list(index.units.values_list("pk", flat=True)))
    index.delete()
    # These name an index by its number alone, which a new index can get after a backup is restored.
    Job.objects.filter(**own).delete()
    Import.objects.filter(**own).exclude(content=Content.CODES).delete()
    Import.objects.filter(**own).update(index_id=None)
    AuditEntry.objects.filter(**own).update(index_id=None)
    log_action(by=by, action=gettext_noop("deleted an index"), subject=title)
    for upload in uploads:
        discard_upload(upload=upload)
