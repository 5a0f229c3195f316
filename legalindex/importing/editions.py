"""All that follows when a code's text or force changes: by an import, a reversal, a repeal or the calendar."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models import Min
from django.utils import timezone
from django.utils.translation import gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action
from legalindex.bulk import analyse_if_grown, in_batches
from legalindex.importing.analysis import Analysis
from legalindex.indexing.filing.alignment import align_units, units_for
from legalindex.indexing.filing.excerpts import excerpt_unit, whole_act_unit
from legalindex.indexing.filing.imported import ImportedFilings, Provenance, import_filings
from legalindex.indexing.filing.locks import lock_codes
from legalindex.indexing.models import Unit
from legalindex.indexing.reading.comparison import jurisdiction_called
from legalindex.jobs.kinds import Progress
from legalindex.jobs.services import request_job
from legalindex.learning.scheduling import request_shortlists
from legalindex.legislation.details import as_stored
from legalindex.legislation.models import Code, Edition, Import, IndexedCode, Placement
from legalindex.legislation.services import bring_into_force, changing_library, lock_library
from legalindex.publishing.services import ENTER_INTO_FORCE
from legalindex.search.services import make_searchable
from legalindex.topics.models import Index

# For one edition: topic ids by provision key, the empty key standing for the whole code.
Filings = Mapping[str, Collection[int]]


def align_indexes(code_ids: Collection[int]) -> set[Index]:
    """Put these codes' right editions in force, and make their units follow. Returns the indexes that have them.

    Call it after `lock_codes`.
    """
    bring_into_force(code_ids)
    members = defaultdict(list)
    for batch in in_batches(code_ids):
        for index_id, code_id in IndexedCode.objects.filter(code__in=batch).values_list("index", "code"):
            members[index_id].append(code_id)
    indexes = Index.objects.filter(pk__in=members).order_by("pk")
    for index in indexes:
        align_units(index=index, code_ids=members[index.pk])
    return set(indexes)


def follow_up(code_ids: Collection[int], indexes: Collection[Index]) -> None:
    """The last step of every change to the library."""
    link_and_index(code_ids, {})
    pass_on(code_ids, indexes)


def link_and_index(code_ids: Collection[int], analyses: Mapping[int, Analysis]) -> None:
    """References and search. `analyses` are by edition id."""
    if code_ids:
        # The grammars take a moment to load, and every command passes through this module.
        from legalindex.legislation.references.linking import link_codes

        link_codes(code_ids, {(pk, each.searched.language): each.citations for pk, each in analyses.items()})
        make_searchable(code_ids, {pk: each.searched for pk, each in analyses.items()})


def pass_on(code_ids: Collection[int], indexes: Collection[Index]) -> None:
    """To judgments, shortlists and the calendar."""
    if code_ids:
        from legalindex.judgments.resolving import resolve_to_codes

        indexes = {*indexes, *resolve_to_codes(code_ids)}
        _await_next_change()
        analyse_if_grown(Placement)
    for index in sorted(indexes, key=lambda index: index.pk):
        request_shortlists(index)


def file_editions(
    index: Index,
    filings: Mapping[int, Filings],
    source: Import,
    told: Mapping[tuple[int, str], Provenance] | None = None,
) -> ImportedFilings:
    """Record the topics that came with editions that are in force, by edition id. `told` is by edition id and key."""
    excerpted = set(index.indexed_codes.filter(excerpts_only=True).values_list("code", flat=True))
    named: dict[Unit, tuple[int, str]] = {}
    for batch in in_batches(filings):
        placed = Placement.objects.filter(edition__in=batch).order_by("pk")
        placements = [placement for placement in placed if placement.key in filings[placement.edition_id]]
        units = units_for(index, [each for each in placements if each.code_id not in excerpted])
        for each in placements:
            named[units.get(each.article_id) or excerpt_unit(index=index, placement=each)] = (each.edition_id, each.key)
        for code in Code.objects.filter(edition__in=[pk for pk in batch if "" in filings[pk]]).order_by("pk"):
            unit = whole_act_unit(index=index, code=code) if code.pk in excerpted else whole_unit(index, code)
            named[unit] = (code.edition_id or 0, "")
    topics = {unit: filings[edition][key] for unit, (edition, key) in named.items()}
    provenance = {unit: told[name] for unit, name in named.items() if told and name in told}
    return import_filings(index=index, filings=topics, source=source, provenance=provenance)


def whole_unit(index: Index, code: Code) -> Unit:
    units = Unit.objects.select_related("decision")
    unit, _created = units.get_or_create(index=index, code=code, article=None, defaults={"live": not code.repealed})
    unit.code = code
    return unit


@changing_library()
def set_repeal(*, code: Code, on: datetime.date | None, by: User | None) -> None:
    """From that day the act is in no index; its text and its decisions stay. None takes the repeal back."""
    if _enter(code, {"repealed_on": on}):
        action = gettext_noop("recorded a repeal") if on else gettext_noop("took back a repeal")
        log_action(by=by, action=action, subject=code)


@changing_library()
def edit_catalogue_record(*, code: Code, by: User | None, **fields: str | datetime.date | None) -> None:
    """`fields` are the jurisdiction, or any of `CATALOGUE`. An empty title means that of the edition in force."""
    if jurisdiction := fields.get("jurisdiction"):
        fields["jurisdiction"] = jurisdiction_called(str(jurisdiction))
    if _enter(code, fields):
        log_action(by=by, action=gettext_noop("edited a catalogue record"), subject=code)


def _enter(code: Code, values: Mapping[str, object]) -> bool:
    """Record what an admin says of an act. False if all of it was so already."""
    lock_codes([code.pk])
    code.refresh_from_db()
    if entered := {name: value for name, value in values.items() if value != getattr(code, name)}:
        code.statements.create(values=as_stored(entered))
        indexes = align_indexes([code.pk])
        # A model reads a code's title, and no more of its record.
        follow_up([code.pk], indexes if entered.keys() & {"title", "repealed_on"} else ())
        code.refresh_from_db()
    return bool(entered)


def catch_up() -> None:
    """Bring into force whatever is due. The worker does this at midnight, and each command before it starts."""
    due = Code.objects.filter(changes_on__lte=timezone.localdate()).values_list("pk", flat=True)
    if not due.exists():
        return
    with transaction.atomic():
        lock_library()
        code_ids = list(due)
        lock_codes(code_ids)
        indexes = align_indexes(code_ids)
        for batch in in_batches(code_ids):
            in_force = Code.objects.filter(pk__in=batch).values("edition")
            for edition in Edition.objects.filter(pk__in=in_force).exclude(coming_filings=[]):
                for source_id, index_id, filings in edition.coming_filings:
                    source = Import.objects.filter(pk=source_id, reversed_at=None).first()
                    if source and (index := Index.objects.filter(pk=index_id, codes=edition.code_id).first()):
                        file_editions(index, {edition.pk: filings}, source)
                Edition.objects.filter(pk=edition.pk).update(coming_filings=[])
        follow_up(code_ids, indexes)


@ENTER_INTO_FORCE.handler
def enter_into_force(progress: Progress) -> None:
    catch_up()
    _await_next_change()


def _await_next_change() -> None:
    if day := Code.objects.aggregate(day=Min("changes_on"))["day"]:
        # Far dates such as 9999-12-31 do not survive a change of time zone.
        day = min(day, timezone.localdate() + datetime.timedelta(days=365))
        request_job(ENTER_INTO_FORCE, due_at=timezone.make_aware(datetime.datetime.combine(day, datetime.time())))
