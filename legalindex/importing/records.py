"""What every kind of import shares: its record, its outcome and its refusals."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action
from legalindex.formats.parsed import FormatError
from legalindex.indexing.filing.tree_edits import files_under_branches, set_leaves_only
from legalindex.legislation.models import Content, Import
from legalindex.topics.models import Index


@dataclass
class Outcome:
    # What to tell the user.
    messages: list[str] = field(default_factory=list)
    # None if nothing changed.
    source: Import | None = None


@contextmanager
def refusing_bad_files() -> Iterator[None]:
    try:
        yield
    except FormatError as fault:
        raise ValidationError(f"{fault} {_('Nothing was imported.')}") from fault


def start_import(content: Content, file_name: str, index: Index | None, by: User | None) -> Import:
    return Import.objects.create(
        content=content, file_name=file_name, index_id=index.pk if index else None, created_by=by
    )


def finish_import(source: Import, messages: list[str], *, changed: bool) -> Outcome:
    if not changed:
        source.delete()
        return Outcome(messages)
    source.messages = messages
    source.save()
    log_action(
        by=source.created_by, action=gettext_noop("imported"), subject=source.file_name, index_id=source.index_id
    )
    return Outcome(messages, source)


def allow_branches(index: Index, topic_ids: Collection[int], source: Import) -> list[str]:
    """A team that files under topics with subtopics goes on doing so. Call it before the tree is held."""
    index.refresh_from_db()
    if not index.leaves_only or not files_under_branches(index, topic_ids):
        return []
    set_leaves_only(index, False)
    source.allows_branches = True
    source.save(update_fields=["allows_branches"])
    return [_("The file uses topics that have subtopics, so the index now allows filing under those.")]
