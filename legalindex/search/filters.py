"""Narrowing a search: reading the filters asked for, and offering those that the matches suggest."""

import datetime
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from legalindex.accounts.models import Viewer
from legalindex.hints import listed
from legalindex.indexing.reading.visibility import entries_of_open_codes
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.models import Code, Edition
from legalindex.legislation.queries import codes_with_ids, jurisdictions_of
from legalindex.legislation.reading import NoTextOnDay, read_editions
from legalindex.search.queries import Filters, Search
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import tree_of

if TYPE_CHECKING:
    from legalindex.search.ranking import Match

OFFERED = 8
MATCHES_COUNTED = 200


@dataclass(frozen=True)
class Offer:
    codes: list[Code]
    topics: list[Topic]
    jurisdictions: list[str]


def read_filters(
    viewer: Viewer,
    *,
    code: str = "",
    jurisdiction: str = "",
    index: str = "",
    topic: str = "",
    edition: str = "",
    on: datetime.date | None = None,
) -> Filters:
    """Something private is refused in the same words as something that does not exist."""
    in_code = codes_open_to(viewer).filter(key=code).first() if code else None
    in_index = indexes_open_to(viewer).filter(slug=index).first() if index else None
    under = None
    if topic and not index:
        holders = list(indexes_open_to(viewer).filter(topics__key=topic)[:2])
        if len(holders) > 1:
            raise ValidationError(_("Several indexes have that topic. Name the index as well."))
        in_index = holders[0] if holders else None
    if topic and in_index:
        under = tree_of(in_index).standing_for(topic)
    if (code and not in_code) or (index and not in_index) or (topic and not under):
        raise ValidationError(_("The code, index or topic to search in is not here."))
    in_edition = _edition_of(viewer, in_code, edition, on) if in_code and (edition or on) else None
    return Filters(in_code, jurisdiction, in_index, under, in_edition)


def _edition_of(viewer: Viewer, code: Code, asked: str, day: datetime.date | None) -> Edition | None:
    """None for the one in force."""
    try:
        editions = read_editions(viewer, code, asked, day)
    except NoTextOnDay:
        editions = None
    if editions is None:
        raise ValidationError(_("This site has no text of the act for that day or edition."))
    return None if editions.is_current else editions.shown


def offer_filters(search: Search) -> Offer:
    """The codes and topics that hold most of the best matches, and the jurisdictions of all the matches."""
    best = search.ranking.best(MATCHES_COUNTED)
    matches = [match for match in best if match.has_all_words] or best
    top_codes = [pk for pk, _count in Counter(match.code for match in matches).most_common(OFFERED)]
    top_topics = [pk for pk, _count in _topic_counts(search.viewer, matches, search.filters.index).most_common(OFFERED)]
    codes = Code.objects.in_bulk(top_codes)
    topics = Topic.objects.select_related("index").in_bulk(top_topics)
    jurisdictions = jurisdictions_of(codes_with_ids(search.ranking.code_ids()))
    return Offer([codes[pk] for pk in top_codes if pk in codes], [topics[pk] for pk in top_topics], jurisdictions)


def _topic_counts(viewer: Viewer, matches: list["Match"], index: Index | None) -> Counter[int]:
    """How many entries the matches have under each topic, in this index or in any that the viewer may read."""
    indexes = indexes_open_to(viewer).filter(pk=index.pk) if index else indexes_open_to(viewer)
    unit_kinds = dict(indexes.values_list("pk", "unit"))
    entries = entries_of_open_codes(viewer).values_list("topic", "unit__index")
    rows = list(entries.filter(unit__placement__in=listed([match.placement for match in matches])))
    if filing_whole_codes := [pk for pk, kind in unit_kinds.items() if kind == Index.UnitKind.CODE]:
        rows += entries.filter(unit__index__in=filing_whole_codes, unit__code__in={match.code for match in matches})
    return Counter(topic for topic, index_id in sorted(rows) if index_id in unit_kinds)
