"""Importing a topic tree."""

from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.formats.parsed import FormatError, ParsedTree
from legalindex.importing.records import Outcome, finish_import, start_import
from legalindex.indexing.filing.tree_edits import edit_tree
from legalindex.legislation.models import Content
from legalindex.legislation.services import changing_library
from legalindex.topics.changes import Change
from legalindex.topics.loading import plan_loading
from legalindex.topics.models import Index
from legalindex.topics.services import create_index, update_index
from legalindex.topics.tree import Tree


@changing_library()
def import_topics(
    *, parsed: ParsedTree, slug: str, unit: str | None = None, by: User | None = None, file_name: str = ""
) -> Outcome:
    """Makes the index if it is new."""
    index = Index.objects.filter(slug=slug).first() or create_index(
        slug=slug, title=slug, unit=unit or Index.UnitKind.ARTICLE
    )
    if unit and unit != index.unit:
        raise FormatError(f'The index "{slug}" files by {index.unit}. Use a new index to file by {unit}.')
    notes = list(parsed.warnings)

    def plan(tree: Tree) -> Change:
        loading = plan_loading(tree, parsed)
        notes.extend(loading.warnings)
        if loading.absent:
            notes.append(_("Topics that the file lacks, and that stay with their filings: %d.") % len(loading.absent))
        return loading.change

    edit = edit_tree(index=index, plan=plan, by=by)
    source = start_import(Content.TOPICS, file_name or slug, index, by)
    source.overwritten = {"tree_edit": edit and edit.pk}
    if edit and parsed.language and parsed.language != index.language:
        source.overwritten["language"] = index.language
        update_index(index=index, language=parsed.language)
    counts = {"read": len(parsed.topics), "changed": len(edit.changes) if edit else 0}
    summary = _("Topics read: %(read)d. New or changed: %(changed)d.") % counts
    return finish_import(source, [summary, *notes], changed=edit is not None)
