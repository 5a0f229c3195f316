"""Taking an import back, so that things stand as if it had not been made. What others have built on it stays."""

from dataclasses import dataclass, field
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from legalindex.accounts.models import Role, User, site_role
from legalindex.audit.log import log_action
from legalindex.bulk import in_batches
from legalindex.hints import listed
from legalindex.importing.editions import align_indexes, follow_up
from legalindex.indexing.filing.facts import decisions_in_effect
from legalindex.indexing.filing.imported import undo_filings
from legalindex.indexing.filing.locks import lock_codes
from legalindex.indexing.filing.parts import join_article, parts_of
from legalindex.indexing.filing.tree_edits import (
    Preview,
    files_under_branches,
    preview_edit,
    set_leaves_only,
    undo_edit,
)
from legalindex.indexing.filing.units import FILED_KINDS
from legalindex.indexing.filing.writer import delete_units
from legalindex.indexing.models import Decision, Origin, Referral, Unit
from legalindex.jobs.kinds import JobKind, Progress, Result
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.legislation.models import Article, Code, Edition, Import, IndexedCode, Placement, Wording
from legalindex.legislation.services import lock_library, release_undated_editions
from legalindex.topics import log
from legalindex.topics.access import indexes_open_to
from legalindex.topics.locks import lock_tree
from legalindex.topics.models import Index, TopicEdit
from legalindex.topics.services import update_index
from legalindex.topics.tree import tree_of

REVERSE = JobKind("reverse-import", gettext_lazy("Reversing an import"))


@dataclass
class Reversal:
    """What reversing an import would remove, along with what earlier reversals kept only for its sake."""

    source: Import
    codes: list[Code] = field(default_factory=list)
    # Of codes that keep another edition.
    editions: list[Edition] = field(default_factory=list)
    # Codes that stay in the library, but leave an index.
    memberships: list[IndexedCode] = field(default_factory=list)
    # Codes that stay, because an expert, another import or another index has built on them.
    kept: list[Code] = field(default_factory=list)
    filings: int = 0
    tree_edit: TopicEdit | None = None
    # Whether the index goes back to filing only under topics that have no subtopics.
    leaves_only: bool = False

    @property
    def removes_anything(self) -> bool:
        return bool(self.codes or self.editions or self.memberships or self.leaves_only)

    def units(self) -> QuerySet[Unit]:
        """Those that go with their code."""
        leaving = IndexedCode.objects.filter(pk__in=listed([membership.pk for membership in self.memberships]))
        left = Exists(leaving.filter(index=OuterRef("index"), code=OuterRef("code")))
        gone = [code.pk for code in self.codes]
        concerned = Unit.objects.filter(code__in=listed([*gone, *(each.code_id for each in self.memberships)]))
        return concerned.filter(Q(code__in=listed(gone)) | left)

    def referrals(self) -> QuerySet[Referral]:
        """Flags, skips and proposals that leave an inbox, since the text that they are about goes."""
        unanswered = Referral.objects.filter(Q(is_open=True) | Q(proposal__state="waiting"))
        asked_about = Q(pk__in=listed(set(unanswered.values_list("unit", flat=True))))
        going = Q(unit__in=self.units().filter(asked_about))
        return unanswered.filter(going | Q(unit__in=self._only_in_removed_editions().filter(asked_about)))

    def referrals_to_show(self) -> QuerySet[Referral]:
        """The admins of the import's index read these, and may have no role in any other index."""
        own = Q(unit__index=self.source.index_id) if self.source.index_id else Q()
        return self.referrals().filter(own).select_related("made_by", "unit").order_by("pk")

    def referrals_elsewhere(self) -> int:
        return self.referrals().count() - self.referrals_to_show().count()

    def decisions_set_aside(self) -> int:
        """How many units that experts filed leave their index, until their text is imported again."""
        return self._only_in_removed_editions().filter(live=True, pinned=False, decision__origin=Origin.EXPERT).count()

    def undone_answers(self) -> int:
        """How many answers that experts took back go from the history, with their articles."""
        return Decision.objects.filter(unit__in=self.units(), origin=Origin.EXPERT, undoes=None).count()

    def _only_in_removed_editions(self) -> QuerySet[Unit]:
        removed = [edition.pk for edition in self.editions]
        elsewhere = Placement.objects.filter(article=OuterRef("article"), edition__reversed=False)
        return Unit.objects.filter(~Exists(elsewhere.exclude(edition__in=removed)), placement__edition__in=removed)


def imports_open_to(user: User) -> QuerySet[Import]:
    unfinished = Edition.objects.filter(code__in=Code.objects.filter(arriving=True)).values("source")
    imports = Import.objects.exclude(pk__in=unfinished).select_related("created_by").order_by("-pk")
    if site_role(user) == Role.ADMIN:
        return imports
    return imports.filter(index__in=indexes_open_to(user, Role.ADMIN))


def plan_reversal(source: Import) -> Reversal:
    """For an import that is reversed already, this is what was kept then and nobody needs any more."""
    own_rows = decisions_in_effect().filter(source=source)
    reversal = Reversal(source, filings=own_rows.values("unit").distinct().count(), tree_edit=_tree_edit(source))
    others = Import.objects.filter(reversed_at=None).exclude(pk=source.pk)
    code_ids = listed(_codes_touched(source))

    editions = Edition.objects.filter(code__in=code_ids)
    # Rows of (edition, code, index) for what the other imports brought, and where they put it.
    brought = {
        *editions.filter(source__in=others).values_list("pk", "code", "source__index"),
        *editions.filter(repeated_by__in=others).values_list("pk", "code", "repeated_by__index"),
    }
    decisions = decisions_in_effect().filter(unit__code__in=code_ids).exclude(source=source)
    decided = set(decisions.values_list("unit__code", "unit__index").distinct())
    built_on = decided | {(code, index) for _edition, code, index in brought}

    memberships = IndexedCode.objects.filter(code__in=code_ids)
    added_here = memberships.filter(index=source.index_id or 0, source__isnull=False).exclude(source__in=others)
    added = list(added_here.select_related("code", "index").order_by("pk"))
    leaving = [each for each in added if (each.code_id, each.index_id) not in built_on]
    staying = memberships.filter(excerpts_only=False).exclude(pk__in=listed([each.pk for each in leaving]))
    needed = {code for code, _index in built_on} | set(staying.values_list("code", flat=True))
    reversal.codes = list(Code.objects.filter(pk__in=code_ids).exclude(pk__in=listed(needed)).order_by("pk"))
    reversal.memberships = [each for each in leaving if each.code_id in needed]

    own = list(_editions_of(source).filter(code__in=listed(needed)).select_related("code").order_by("pk"))
    unwanted = {edition.pk for edition in own} - {edition for edition, _code, _index in brought}
    lasting = set(editions.exclude(pk__in=listed(unwanted)).values_list("code", flat=True))
    reversal.editions = [edition for edition in own if edition.pk in unwanted and edition.code_id in lasting]
    removed = set(reversal.editions)
    kept = [edition.code for edition in own if edition.source_id == source.pk and edition not in removed]
    kept += [each.code for each in added if each.source_id == source.pk and (each.code_id, each.index_id) in built_on]
    reversal.kept = list(dict.fromkeys(kept))

    index = source.index
    if index and index.imports.filter(allows_branches=True).exclude(pk__in=others).exists():
        remaining = decisions_in_effect().filter(unit__index=index).exclude(source=source)
        reversal.leaves_only = not _need_branches(index, remaining)
    return reversal


def preview_tree_reversal(source: Import) -> Preview | None:
    """None unless it changed a tree. Refuses where later edits stand in the way."""
    edit = _tree_edit(source)
    return preview_edit(index=edit.index, plan=partial(log.undo, edit_id=edit.pk)) if edit else None


def request_reversal(*, source: Import, by: User) -> Job:
    if source.reversed_at and not plan_reversal(source).removes_anything:
        raise ValidationError(_("This import has been reversed already."))
    preview_tree_reversal(source)
    return request_job(REVERSE, by=by, import_id=source.pk, index_id=source.index_id, user_id=by.pk)


@REVERSE.handler
def reverse_in_worker(progress: Progress, *, import_id: int, index_id: int | None, user_id: int) -> Result:
    source = Import.objects.get(pk=import_id)
    notes = reverse_import(source=source, by=User.objects.get(pk=user_id))
    return {"messages": [_("The import is reversed."), *notes[:20]], "next": source.get_absolute_url()}


@transaction.atomic
def reverse_import(*, source: Import, by: User | None) -> list[str]:
    """Returns a note on each flag that went. Reversing again removes only what has since ceased to be needed."""
    lock_library()
    source.refresh_from_db()
    index = source.index
    if index and (index.imports.filter(allows_branches=True).exists() or _tree_edit(source)):
        lock_tree(index)
    described = set() if source.reversed_at else set(source.statements.values_list("code", flat=True))
    touched = _codes_touched(source)
    lock_codes(touched | described)
    reversal = plan_reversal(source)
    if source.reversed_at and not reversal.removes_anything:
        return []
    notes = [_note_on(referral) for referral in reversal.referrals_to_show()]
    if elsewhere := reversal.referrals_elsewhere():
        notes.append(_("Removed from the inboxes of other indexes with their articles: %d.") % elsewhere)

    if index and reversal.tree_edit:
        undo_edit(edit=reversal.tree_edit, by=by)
        if "language" in source.overwritten:
            update_index(index=index, language=source.overwritten["language"])
    delete_units(list(reversal.units().values_list("pk", flat=True)))
    indexes = set(undo_filings(source=source))
    source.open_rows.all().delete()
    source.reversed_at, source.messages = source.reversed_at or timezone.now(), [*notes, *source.messages]
    source.save(update_fields=["reversed_at", "messages"])
    if index:
        _remove_units_made_for(source, index)
        if reversal.leaves_only:
            set_leaves_only(index, True)
        indexes.add(index)

    IndexedCode.objects.filter(pk__in=listed([membership.pk for membership in reversal.memberships])).delete()
    gone = [code.pk for code in reversal.codes]
    for batch in in_batches(gone, 50):
        Code.objects.filter(pk__in=batch).delete()
    Edition.objects.filter(pk__in=listed([each.pk for each in reversal.editions])).update(
        reversed=True, published=False, embargoed=False
    )
    changed = {edition.code_id for edition in reversal.editions}
    release_undated_editions(changed)
    changed |= described - set(gone)
    indexes |= align_indexes(changed)
    for edition in reversal.editions:
        _remove_edition(edition)
    # Judgments may still need excerpts from a code that has left the index.
    follow_up({*gone, *changed, *(membership.code_id for membership in reversal.memberships)}, indexes)
    log_action(by=by, action=gettext_noop("reversed an import"), subject=source.file_name, index_id=source.index_id)
    return notes


def _tree_edit(source: Import) -> TopicEdit | None:
    edit_id = None if source.reversed_at else source.overwritten.get("tree_edit")
    return TopicEdit.objects.filter(pk=edit_id).first() if edit_id else None


def _editions_of(source: Import) -> QuerySet[Edition]:
    return Edition.objects.filter(Q(source=source) | Q(pk__in=source.repeated_editions.values("pk")))


def _codes_touched(source: Import) -> set[int]:
    return {
        *_editions_of(source).values_list("code", flat=True),
        *source.indexed_codes.values_list("code", flat=True),
        *source.decisions.values_list("unit__code", flat=True).distinct(),
    }


def _need_branches(index: Index, decisions: QuerySet[Decision]) -> bool:
    """A file that names a split topic is merely out of date, but an expert who chose it after the split meant it."""
    tree = tree_of(index)
    split_at = {topic.pk: topic.divided_at for topic in tree.below() if topic.divided_at and tree.children(topic)}
    named: set[int] = set()
    for topics, origin, made_at in decisions.values_list("topics", "origin", "made_at").iterator():
        if origin == Origin.EXPERT and any(split_at[pk] <= made_at for pk in split_at.keys() & topics):
            return True
        named.update(topics)
    return files_under_branches(index, named)


def _note_on(referral: Referral) -> str:
    note = _("Removed from the inbox with its article: %(unit)s (%(kind)s, by %(expert)s). %(comment)s")
    facts = {"unit": referral.unit, "kind": referral.get_kind_display(), "expert": referral.made_by}
    return (note % (facts | {"comment": referral.comment})).strip()


def _remove_units_made_for(source: Import, index: Index) -> None:
    """A sheet may have split an article, or named a paragraph, a preamble or a whole act that nobody had to file."""
    named = index.units.filter(pk__in=source.decisions.values("unit"))
    for article in index.units.filter(divided_by__reversed_at__isnull=False, article__in=named.values("article")):
        if not any(part.latest_decision_id or part.in_inbox for part in parts_of(article)):
            join_article(article)
    is_split = Exists(index.units.filter(article=OuterRef("article"), divided=True))
    if index.unit == Index.UnitKind.CODE:
        extra = Q(article__isnull=False)
    else:
        extra = Q(article=None) | ~Q(placement__kind__in=FILED_KINDS) | (~Q(paragraph="") & ~Q(is_split))
    unasked = named.filter(extra, pinned=False, divided=False, excerpts=None, decision=None, referrals=None)
    delete_units(list(unasked.exclude(decisions__origin=Origin.EXPERT).values_list("pk", flat=True)))


def _remove_edition(edition: Edition) -> None:
    """It is out of force and out of sight already. Its rows go too, unless a decision or a flag needs them."""
    # Each query names the code, or PostgreSQL would read whole tables for each edition.
    units = Unit.objects.filter(code=edition.code_id, placement__edition=edition)
    elsewhere = Placement.objects.filter(code=edition.code_id, edition__reversed=False).order_by("pk")
    for unit in units.filter(article__in=elsewhere.values("article"), pinned=False, paragraph=""):
        units.filter(pk=unit.pk).update(placement=elsewhere.filter(article=unit.article_id).last())
    decisions = Decision.objects.filter(unit__code=edition.code_id)
    needed = decisions.filter(Q(origin=Origin.EXPERT) | Q(source__reversed_at=None))
    delete_units(list(units.filter(referrals=None).exclude(pk__in=needed.values("unit")).values_list("pk", flat=True)))
    if not units.exists() and not needed.filter(edition=edition).exists():
        Edition.with_reversed.filter(pk=edition.pk).delete()
        placed = Placement.objects.filter(code=edition.code_id).values("wording")
        unread = Wording.objects.filter(article__code=edition.code_id).exclude(pk__in=placed)
        unread.exclude(pk__in=decisions.exclude(wording=None).values("wording")).delete()
        worded = Wording.objects.filter(article__code=edition.code_id).values("article")
        Article.objects.filter(code=edition.code_id).exclude(pk__in=worded).delete()
