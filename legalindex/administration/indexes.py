"""Starting an index, changing its settings, and deleting one that was made by mistake."""

from functools import partial
from importlib.resources import files
from itertools import count
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action
from legalindex.formats.trees import read_tree
from legalindex.importing.trees import import_topics
from legalindex.importing.uploads import discard_upload
from legalindex.indexing.filing.retraining import request_training
from legalindex.indexing.filing.tree_edits import set_leaves_only
from legalindex.indexing.filing.writer import delete_units
from legalindex.indexing.models import Decision
from legalindex.learning.models import Learning
from legalindex.learning.scheduling import request_embeddings
from legalindex.legislation.models import Content, Import
from legalindex.legislation.services import changing_library, lock_library
from legalindex.topics.models import Index
from legalindex.topics.services import create_index, update_index


@transaction.atomic
def start_index(*, title: str, by: User, slug: str = "", semantic: bool | None = None, **fields: str) -> Index:
    """Without a slug, one is made from the title. Without `semantic`, the site's setting applies."""
    stem = slugify(title)[:60] or "index"
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    slug = slug or next(free for free in slugs if not Index.objects.filter(slug=free).exists())
    index = create_index(slug=slug, title=title, **fields)
    if semantic is not None:
        Learning.objects.create(index=index, semantic=semantic)
        request_embeddings(index)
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


@changing_library()
def delete_index(*, index: Index, by: User) -> None:
    """Its topics, roles and models go with it. Its codes and judgments stay in the library."""
    # A decision holds a shared lock on this row, so none can arrive after the check.
    if not Index.objects.select_for_update().filter(pk=index.pk):
        return
    if has_decisions(index):
        raise ValidationError(_("This index holds decisions, so it cannot be deleted. Nothing was changed."))
    title = f"{index.title} ({index.slug})"
    for upload in index.uploads.all():
        discard_upload(upload=upload)
    for name in index.model_versions.exclude(file="").values_list("file", flat=True):
        transaction.on_commit(partial(default_storage.delete, name), robust=True)
    delete_units(list(index.units.values_list("pk", flat=True)))
    trees_and_sheets = list(index.imports.exclude(content=Content.CODES).values_list("pk", flat=True))
    index.delete()
    Import.objects.filter(pk__in=trees_and_sheets).delete()
    log_action(by=by, action=gettext_noop("deleted an index"), subject=title)


@transaction.atomic
def start_residual_index(*, by: User) -> Index:
    description = _(
        "The 24 subjects that Mastropaolo, Pallante and Radicioni (2013) list for the residual power of Italy’s "
        "Regions. The Italian labels and the scope notes are model-written: have a lawyer check them."
    )
    index = start_index(title=_("Residual subjects"), description=description, by=by)
    table = files("legalindex.judgments") / "residual-subjects.csv"
    import_topics(parsed=read_tree(table.read_bytes(), table.name, language="it"), slug=index.slug, by=by)
    index.refresh_from_db()
    return index
