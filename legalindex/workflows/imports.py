"""Bringing files in, all or nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.formats.parsed import FormatError, ParsedCode, ParsedTree
from legalindex.indexing.imported import import_filings
from legalindex.indexing.models import Unit
from legalindex.indexing.retraining import request_training
from legalindex.indexing.units import align_units, join_index
from legalindex.jobs.kinds import Progress, ignore_progress
from legalindex.legislation.models import Code, Import
from legalindex.legislation.services import add_edition
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index
from legalindex.topics.services import create_index, load_tree, update_index
from legalindex.topics.tree import Tree


@contextmanager
def refusing_bad_files() -> Iterator[None]:
    try:
        yield
    except FormatError as fault:
        raise ValidationError(f"{fault} {_('Nothing was imported.')}") from fault


@transaction.atomic
def import_topics(*, parsed: ParsedTree, slug: str, unit: str | None = None, by: User | None = None) -> list[str]:
    """Makes the index if it is new. Returns what to tell the user."""
    index = Index.objects.filter(slug=slug).first() or create_index(
        slug=slug, title=slug, unit=unit or Index.UnitKind.ARTICLE
    )
    if unit and unit != index.unit:
        raise FormatError(f'The index "{slug}" files by {index.unit}. Use a new index to file by {unit}.')
    changed = load_tree(index=index, parsed=parsed, by=by)
    if changed:
        request_training(index)
    summary = _("Topics read: %(read)d. New or changed: %(changed)d.")
    return [summary % {"read": len(parsed.topics), "changed": changed}, *parsed.warnings]


@transaction.atomic
def import_codes(
    *,
    codes: Sequence[ParsedCode],
    file_name: str,
    index: Index | None = None,
    by: User | None = None,
    progress: Progress = ignore_progress,
) -> list[str]:
    """Returns what to tell the user."""
    source = Import.objects.create(file_name=file_name, created_by=by)
    tree = hold_tree(index) if index else None
    touched: set[Index] = set()
    filings: dict[Unit, set[int]] = {}
    editions = 0
    for done, parsed in enumerate(codes):
        progress(done / len(codes))
        edition, is_new = add_edition(parsed=parsed, source=source)
        editions += is_new
        for other in edition.code.indexes.all() if is_new else ():
            align_units(index=other, code=edition.code)
            touched.add(other)
        if index and tree:
            filed = [provision.key for provision in parsed.provisions if provision.topics is not None]
            if join_index(index=index, code=edition.code, source=source, also=filed):
                touched.add(index)
            if edition.pk == edition.code.edition_id:
                filings |= _filings(tree, parsed, edition.code)
    messages = [_("Codes read: %(read)d. New or changed: %(new)d.") % {"read": len(codes), "new": editions}]
    if index and tree and filings:
        if not all(
            tree.is_fileable(tree.by_id[pk]) or not tree.children(tree.by_id[pk])
            for pk in set().union(*filings.values())
        ):
            update_index(index=index, leaves_only=False)
            messages.append(_("The file uses topics that have subtopics, so the index now allows filing under those."))
        outcome = import_filings(index=index, filings=filings, source=source)
        messages.append(_("Filings added: %d.") % outcome.added)
        conflict = _("%(code)s, %(unit)s: an expert chose other topics than the file, and those stay.")
        messages += [conflict % {"code": unit.code, "unit": unit} for unit in outcome.conflicts]
        if outcome.added:
            touched.add(index)
    for changed in touched:
        request_training(changed)
    if not touched and not editions:
        source.delete()
    return messages + [warning for parsed in codes for warning in parsed.warnings]


def _filings(tree: Tree, parsed: ParsedCode, code: Code) -> dict[Unit, set[int]]:
    """The topic ids that the file gives each unit of one code."""
    whole: dict[str | None, tuple[str, ...]] = {} if parsed.topics is None else {None: parsed.topics}
    articles: dict[str | None, tuple[str, ...]] = {p.key: p.topics for p in parsed.provisions if p.topics is not None}
    given, other = (whole, articles) if tree.index.unit == Index.UnitKind.CODE else (articles, whole)
    if other and not given:
        level, option = ("as a whole", "code") if whole else ("article by article", "article")
        raise FormatError(
            f'{parsed.place}: "{parsed.title}" is filed {level}, but the index "{tree.index}" files by '
            f"{tree.index.unit}. Import it into an index that files by {option}."
        )
    for article, keys in given.items():
        for key in keys:
            if key not in tree.by_key or tree.successor(tree.by_key[key]) is None:
                raise FormatError(
                    f'{parsed.place}: "{article or parsed.key}" has topic "{key}", but the index "{tree.index}" has '
                    "no such topic. Add it to the tree or correct the id, then import again."
                )
    units = tree.index.units.filter(code=code, live=True, part="").select_related("placement", "decision")
    return {
        unit: {tree.by_key[key].pk for key in given[article]}
        for unit in (units if given else ())
        if (article := unit.placement.key if unit.placement else None) in given
    }
