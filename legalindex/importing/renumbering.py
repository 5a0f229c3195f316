"""A row of filings without a fingerprint names a number or an id, which may since have passed to another article."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from django.utils import timezone

from legalindex.formats.filings import ParsedFiling
from legalindex.indexing.filing.fingerprints import Found
from legalindex.legislation.models import Code, Edition, Placement
from legalindex.topics.models import Index


def editions_up_to_now(code: Code) -> list[Edition]:
    """The one in force first, and then back in time."""
    editions = list(code.editions.select_related("source").order_by("-in_force_from", "-pk"))
    return editions[[each.pk for each in editions].index(code.edition_id or 0) :]


class Renumberings:
    """Of one code."""

    def __init__(self, code: Code, index: Index) -> None:
        self.code, self.index = code, index
        self.editions = editions_up_to_now(code)

    def former_holders(self, row: ParsedFiling, placement: Placement) -> set[int]:
        """The ids of other articles that had this one's number or id, and that the row may mean instead."""
        name = placement.key if row.by_id else (placement.kind, placement.number)
        holders: set[int] = set()
        for later, edition in zip(self.editions, self.editions[1:], strict=False):
            if row.date[:10] > _known_since(later):
                break
            then = self._placed[edition.pk, name]
            if placement.article_id not in then:
                holders.update(pk for pk, heading in then.items() if row.heading in ("", heading))
        return holders

    def may_be_older(self, row: ParsedFiling, holders: Collection[int], topics: Collection[int]) -> bool:
        """A program gives today's ids, unless its row has an earlier date, or the topics of a former holder."""
        return not row.by_id or bool(row.date) or any(self._filed.get(pk) == set(topics) for pk in holders)

    def today(self, found: Found) -> Found:
        """What has become of a provision of an earlier edition."""
        then = found.placement
        now = self._in_force.get(then.article_id, then)
        return found._replace(
            placement=now, former_wording=then.wording_id if then.wording_id != now.wording_id else None
        )

    @cached_property
    def _placed(self) -> defaultdict[tuple[int, object], dict[int, str]]:
        """By edition, and by id or by kind and number: the articles with their headings."""
        placed: defaultdict[tuple[int, object], dict[int, str]] = defaultdict(dict)
        earlier = Placement.objects.filter(edition__in=self.editions[1:], repealed=False)
        for edition, key, kind, number, article, heading in earlier.values_list(
            "edition", "key", "kind", "number", "article", "wording__heading"
        ):
            placed[edition, key][article] = placed[edition, (kind, number)][article] = heading
        return placed

    @cached_property
    def _filed(self) -> dict[int, set[int]]:
        units = self.index.units.filter(code=self.code, paragraph="").exclude(decision=None)
        return {article: set(topics) for article, topics in units.values_list("article", "decision__topics")}

    @cached_property
    def _in_force(self) -> dict[int, Placement]:
        placements = self.code.placements.filter(current=True, repealed=False).select_related("wording")
        return {each.article_id: each for each in placements}


def _known_since(edition: Edition) -> str:
    return max(edition.in_force_from, timezone.localdate(edition.source.created_at)).isoformat()
