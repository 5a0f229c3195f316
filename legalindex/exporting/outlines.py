"""Which provisions a topic, a search, a comparison or a selection has for one viewer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Sum
from django.db.models.functions import Length
from django.http import Http404
from django.urls import reverse
from django.utils.translation import gettext as _

from legalindex.accounts.models import Viewer
from legalindex.exporting.extracts import Extract, Section
from legalindex.hints import listed
from legalindex.indexing.models import Unit
from legalindex.indexing.reading.comparison_columns import SideBySide
from legalindex.indexing.reading.counts import Filings
from legalindex.indexing.reading.entries import has_unfiled_units
from legalindex.indexing.reading.order import in_reading_order
from legalindex.legislation.models import Placement
from legalindex.legislation.queries import placements_in
from legalindex.publishing.selections import items_of, selection_with
from legalindex.search.filters import read_filters
from legalindex.search.queries import Search
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import tree_of

MOST_PROVISIONS = 10_000


@dataclass(frozen=True)
class Wanted:
    """The parameters of the page that is taken away."""

    what: str
    index: str = ""
    topic: str = ""
    q: str = ""
    jurisdiction: Sequence[str] = ()
    code: Sequence[str] = ()
    since: int | None = None
    until: int | None = None
    # The id of an edition to search in.
    edition: str = ""
    selection: str = ""
    # How many of a search's best results.
    most: int = MOST_PROVISIONS


def outline(viewer: Viewer, wanted: Wanted) -> Extract:
    """What is closed to the viewer raises Http404, like what does not exist."""
    extract = OUTLINES[wanted.what](viewer, wanted)
    _check_size(extract.size)
    _add_whole_acts(extract)
    return extract


def characters_in(extract: Extract) -> int:
    """A paragraph counts for its whole article."""
    units = Unit.objects.filter(pk__in=listed([pk for each in extract.sections for pk in each.unit_ids]))
    placed = Placement.objects.filter(pk__in=listed([pk for each in extract.sections for pk in each.placements]))
    sums = [
        units.aggregate(length=Sum(Length("placement__wording__text"))),
        placed.aggregate(length=Sum(Length("wording__text"))),
    ]
    return sum(each["length"] or 0 for each in sums)


def _add_whole_acts(extract: Extract) -> None:
    """Give the text of the acts that are filed whole, unless that would pass the limit."""
    unit_ids = [pk for section in extract.sections for pk in section.unit_ids]
    whole = dict(Unit.objects.filter(pk__in=listed(unit_ids), placement=None).values_list("pk", "code__edition"))
    placements = Placement.objects.filter(edition__in=listed(set(whole.values()))).order_by("edition", "position")
    by_edition = defaultdict(list)
    for edition, pk in placements.values_list("edition", "pk")[: MOST_PROVISIONS + 1]:
        by_edition[edition].append(pk)
    if extract.size + sum(len(by_edition[whole[pk]]) for pk in unit_ids if pk in whole) > MOST_PROVISIONS:
        remark = _("Whole acts are given by their title and link, since one download holds at most %d provisions.")
        extract.remarks.append(remark % MOST_PROVISIONS)
        return
    for section in extract.sections:
        section.whole_acts = {whole[pk]: by_edition[whole[pk]] for pk in section.unit_ids if pk in whole}


def _of_topic(viewer: Viewer, wanted: Wanted) -> Extract:
    index, topic = _topic(viewer, wanted)
    units = Filings(viewer, tree_of(index)).units_under(topic)
    _check_size(len(units))
    remarks = [f"{index}: {tree_of(index).path(topic)}", topic.description]
    if has_unfiled_units(viewer, index):
        remarks.append(_("Part of this index’s legislation is not filed yet, so more rules may apply."))
    section = Section(unit_ids=in_reading_order(units))
    return Extract(str(topic), topic.get_absolute_url(), [section], list(filter(None, remarks)))


def _of_comparison(viewer: Viewer, wanted: Wanted) -> Extract:
    index, topic = _topic(viewer, wanted)
    sides = SideBySide(viewer, tree_of(index), topic, since=wanted.since, until=wanted.until)
    columns = sides.columns(wanted.jurisdiction, wanted.code)
    _check_size(sum(len(column.unit_ids) for column in columns))
    if not (wanted.jurisdiction or wanted.code):
        columns.sort(key=lambda column: not column.unit_ids)
    sections = [Section(column.name, column.finding, in_reading_order(column.unit_ids)) for column in columns]
    address = reverse("side-by-side", args=[index.slug]) + _query(
        wanted, "topic", "jurisdiction", "code", "since", "until"
    )
    remarks = [f"{index}: {tree_of(index).path(topic)}"]
    if wanted.since or wanted.until:
        remarks.append(_("Only acts of the years %(years)s.") % {"years": f"{wanted.since or ''}–{wanted.until or ''}"})
    return Extract(_("%(topic)s, side by side") % {"topic": topic}, address, sections, remarks, in_columns=True)


def _of_search(viewer: Viewer, wanted: Wanted) -> Extract:
    named: dict[str, Any] = {"code": "".join(wanted.code[:1]), "jurisdiction": "".join(wanted.jurisdiction[:1])}
    try:
        filters = read_filters(viewer, index=wanted.index, topic=wanted.topic, edition=wanted.edition, **named)
    except ValidationError:
        raise Http404 from None
    search = Search(viewer, wanted.q, filters)
    found = search.placement_ids(wanted.most + 1)
    remarks = [_("The best matches come first.")]
    if narrowed := [str(each) for each in (filters.code, filters.jurisdiction, filters.index, filters.topic) if each]:
        remarks.append(_("Only within: %(filters)s.") % {"filters": "; ".join(narrowed)})
    if len(found) > wanted.most:
        remarks.append(_("There are more matches than the %(most)d that are given here.") % {"most": wanted.most})
    address = reverse("search") + _query(wanted, "q", "index", "topic", "jurisdiction", "code", "edition")
    title = _("Search for “%(words)s”") % {"words": search.typed}
    return Extract(title, address, [Section(placement_ids=found[: wanted.most])], remarks)


def _of_selection(viewer: Viewer, wanted: Wanted) -> Extract:
    if not wanted.selection or (selection := selection_with(UUID(wanted.selection))) is None:
        raise Http404
    sections: list[Section] = []
    rows = items_of(viewer, selection)
    for item, selected in rows:
        if selected is None:
            continue
        section = Section(str(selected), item.note)
        if selected.placement:
            section.placement_ids = [selected.placement.pk]
        elif selected.code:
            section.placement_ids = list(placements_in(selected.code.edition_id).values_list("pk", flat=True))
        elif selected.index and selected.topic:
            section.unit_ids = in_reading_order(Filings(viewer, tree_of(selected.index)).units_under(selected.topic))
        sections.append(section)
        _check_size(sum(map(len, sections)))
    remarks = []
    if withdrawn := sum(1 for item, selected in rows if item.public_title and selected is None):
        remarks.append(_("Items that are no longer published, and so are left out: %d.") % withdrawn)
    return Extract(selection.name, selection.get_absolute_url(), sections, remarks)


def _topic(viewer: Viewer, wanted: Wanted) -> tuple[Index, Topic]:
    index = indexes_open_to(viewer).filter(slug=wanted.index).first()
    if index is None or (topic := tree_of(index).standing_for(wanted.topic)) is None:
        raise Http404
    return index, topic


def _query(wanted: Wanted, *names: str) -> str:
    return "?" + urlencode({name: value for name in names if (value := getattr(wanted, name))}, doseq=True)


def _check_size(provisions: int) -> None:
    if provisions > MOST_PROVISIONS:
        message = _(
            "One download holds at most %(most)d provisions, and this has more. Choose a narrower topic or fewer acts."
        )
        raise ValidationError(message % {"most": MOST_PROVISIONS})


OUTLINES = {"topic": _of_topic, "search": _of_search, "comparison": _of_comparison, "selection": _of_selection}
