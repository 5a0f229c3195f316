"""Taking an import back. What an expert has decided on stays, whatever it came with."""

from dataclasses import dataclass, field
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from legalindex.accounts.audit import log_action
from legalindex.accounts.models import Role, User, site_role
from legalindex.bulk import in_batches
from legalindex.indexing.imported import remove_filings
from legalindex.indexing.models import Decision, Origin, Unit
from legalindex.jobs.kinds import JobKind, Progress, Result
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.legislation.models import Article, Code, Edition, Import, Placement, Wording
from legalindex.legislation.services import lock_library
from legalindex.topics import log
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import IndexedCode, TopicEdit
from legalindex.workflows.editions import align_indexes, follow_up
from legalindex.workflows.tree import Preview, preview_edit, undo_edit

REVERSE = JobKind("reverse-import", gettext_lazy("Reversing an import"))


@dataclass
class Reversal:
    """What reversing an import would remove."""

    codes: list[Code] = field(default_factory=list)
    # Of codes that keep another edition.
    editions: list[Edition] = field(default_factory=list)
    # Codes that stay in the library, but leave an index.
    memberships: list[IndexedCode] = field(default_factory=list)
    # Codes that stay, because there are decisions on them that are not this import's.
    kept: list[Code] = field(default_factory=list)
    filings: int = 0
    tree_edit: TopicEdit | None = None


def imports_open_to(user: User) -> QuerySet[Import]:
    imports = Import.objects.select_related("created_by").order_by("-pk")
    if site_role(user) == Role.ADMIN:
        return imports
    return imports.filter(index_id__in=indexes_open_to(user, Role.ADMIN).values("pk"))


def plan_reversal(source: Import) -> Reversal:
    reversal = Reversal(filings=source.decisions.values("unit").distinct().count())
    reversal.tree_edit = TopicEdit.objects.filter(pk=source.overwritten.get("tree_edit") or 0).first()
    editions = list(source.editions.select_related("code").order_by("pk"))
    theirs = Q(code__in=source.editions.values("code")) | Q(code__in=source.indexed_codes.values("code"))
    others = _of_others(source).filter(unit__in=Unit.objects.filter(theirs))
    decided = set(others.values_list("unit__code", "unit__index").distinct())
    lasting = set(Edition.objects.filter(theirs).exclude(source=source).values_list("code", flat=True))
    # A code that has since been added to another index is that index's too.
    needed = {code for code, _index in decided}
    needed |= set(
        IndexedCode.objects.filter(theirs, excerpts_only=False).exclude(source=source).values_list("code", flat=True)
    )
    reversal.editions = [edition for edition in editions if edition.code_id in lasting]
    own = {edition.code_id: edition.code for edition in editions if edition.code_id not in lasting}
    kept = {pk: code for pk, code in own.items() if pk in needed}
    reversal.codes = [code for pk, code in own.items() if pk not in kept]
    for membership in source.indexed_codes.select_related("code", "index").order_by("pk"):
        if (membership.code_id, membership.index_id) in decided:
            kept[membership.code_id] = membership.code
        elif membership.code_id not in own or membership.code_id in kept:
            reversal.memberships.append(membership)
    reversal.kept = list(kept.values())
    return reversal


def preview_tree_reversal(source: Import) -> Preview | None:
    """None unless it changed a tree. Refuses where later edits stand in the way."""
    edit = TopicEdit.objects.filter(pk=source.overwritten.get("tree_edit") or 0).defer("changes").first()
    return preview_edit(index=edit.index, plan=partial(log.undo, edit_id=edit.pk)) if edit else None


def request_reversal(*, source: Import, by: User) -> Job:
    if source.reversed_at:
        raise ValidationError(_("This import has been reversed already."))
    preview_tree_reversal(source)
    return request_job(REVERSE, by=by, import_id=source.pk, index_id=source.index_id, user_id=by.pk)


@REVERSE.handler
def reverse_in_worker(progress: Progress, *, import_id: int, index_id: int | None, user_id: int) -> Result:
    source = Import.objects.get(pk=import_id)
    reverse_import(source=source, by=User.objects.get(pk=user_id))
    return {"messages": [_("The import is reversed.")], "next": source.get_absolute_url()}


@transaction.atomic
def reverse_import(*, source: Import, by: User | None) -> None:
    lock_library()
    source.refresh_from_db()
    if source.reversed_at:
        return
    # A decision that arrives from here on makes a deletion fail, and with it the whole reversal.
    reversal = plan_reversal(source)
    if reversal.tree_edit:
        undo_edit(edit=reversal.tree_edit, by=by)
    indexes = set(remove_filings(source=source))
    source.open_rows.all().delete()
    for membership in reversal.memberships:
        Unit.objects.filter(index=membership.index_id, code=membership.code_id).delete()
        indexes.add(membership.index)
        membership.delete()
    gone = [code.pk for code in reversal.codes]
    indexes |= {membership.index for membership in source.indexed_codes.select_related("index")}
    for batch in in_batches(gone, 50):
        Code.objects.filter(pk__in=batch).delete()
    details = source.overwritten.get("codes", {})
    for code_id, before in details.items():
        Code.objects.filter(pk=code_id).update(**before)
    for edition in reversal.editions:
        Edition.objects.filter(pk=edition.pk).update(reversed=True, published=False)
    changed = {edition.code_id for edition in reversal.editions} | set(map(int, details))
    indexes |= align_indexes(changed)
    for edition in reversal.editions:
        _remove_edition(edition)
    follow_up([*gone, *changed], indexes)
    source.reversed_at = timezone.now()
    source.save(update_fields=["reversed_at"])
    log_action(by=by, action=gettext_noop("reversed an import"), subject=source.file_name, index_id=source.index_id)


def _of_others(source: Import) -> QuerySet[Decision]:
    """Every answer of an expert, even one taken back, and the filings of other imports."""
    return Decision.objects.filter(Q(origin=Origin.EXPERT) | ~Q(source=source), undoes=None)


def _remove_edition(edition: Edition) -> None:
    """It is out of force and out of sight already. Its rows go too, unless a decision needs them."""
    # Each query names the code, or PostgreSQL would read whole tables for each edition.
    units = Unit.objects.filter(code=edition.code_id, placement__edition=edition)
    elsewhere = Placement.objects.filter(code=edition.code_id, edition__reversed=False).order_by("pk")
    for unit in units.filter(article__in=elsewhere.values("article"), pinned=False):
        units.filter(pk=unit.pk).update(placement=elsewhere.filter(article=unit.article_id).last())
    decisions = Decision.objects.filter(unit__code=edition.code_id)
    units.exclude(pk__in=decisions.values("unit")).delete()
    if not units.exists() and not decisions.filter(edition=edition).exists():
        Edition.with_reversed.filter(pk=edition.pk).delete()
        placed = Placement.objects.filter(code=edition.code_id).values("wording")
        unread = Wording.objects.filter(article__code=edition.code_id).exclude(pk__in=placed)
        unread.exclude(pk__in=decisions.exclude(wording=None).values("wording")).delete()
        worded = Wording.objects.filter(article__code=edition.code_id).values("article")
        Article.objects.filter(code=edition.code_id).exclude(pk__in=worded).delete()
