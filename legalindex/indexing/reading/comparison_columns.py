"""One topic's provisions in several jurisdictions or acts, to read side by side."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from legalindex.accounts.models import Viewer
from legalindex.hints import listed
from legalindex.indexing.models import Unit
from legalindex.indexing.reading.comparison import jurisdiction_name, places_of
from legalindex.indexing.reading.counts import Filings, Tally, subtree_ids
from legalindex.indexing.reading.visibility import entries_open_to
from legalindex.legislation.access import editions_open_to
from legalindex.legislation.models import Code, IndexedCode
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree


@dataclass(frozen=True)
class Column:
    name: str
    # The parameter that asks for this column alone: "jurisdiction" or "code", and its value.
    asked_by: tuple[str, str]
    unit_ids: set[int]
    tally: Tally
    # How much of its legislation experts have decided: "all", "part" or "none".
    review: str

    @property
    def finding(self) -> str:
        """What a reader may conclude. An empty column means that there is no rule only if all has been reviewed."""
        if self.unit_ids:
            return _("Fully reviewed.") if self.review == "all" else _("Not fully reviewed, so more rules may apply.")
        return {
            "all": _("Nothing is filed under this topic, and all its texts here have been reviewed."),
            "part": _("Nothing is filed under this topic, but only some of its texts have been reviewed."),
            "none": _("Nothing is filed under this topic, but its texts have not been reviewed yet."),
        }[self.review]


class SideBySide:
    def __init__(
        self, viewer: Viewer, tree: Tree, topic: Topic, *, since: int | None = None, until: int | None = None
    ) -> None:
        self._index, self._filings = tree.index, Filings(viewer, tree)
        self._viewer, self._topic = viewer, topic
        self._units = self._filings.by_code(self._filings.units_under(topic))
        self._places = places_of(self._filings.codes, since, until)
        rows = self._filings.codes.order_by("title", "pk").values_list("pk", "key", "title", "repealed")
        # A repealed act has left the index, except for excerpts that were filed from it.
        self._codes = {
            pk: (key, title)
            for pk, key, title, repealed in rows
            if pk in self._places and (pk in self._units or not repealed)
        }

    @cached_property
    def jurisdictions(self) -> dict[str, list[int]]:
        """The ids of each one's codes, in the order of their names."""
        found = defaultdict(list)
        for pk in self._codes:
            found[self._places[pk][0]].append(pk)
        return dict(sorted(found.items(), key=lambda item: jurisdiction_name(item[0])))

    def count_in(self, code_ids: Collection[int]) -> int:
        return sum(len(self._units.get(pk, ())) for pk in code_ids)

    def acts(self) -> list[tuple[str, str, int]]:
        """The key, title and number of provisions of each act that does not stand for a whole jurisdiction."""
        named = (pk for pk, (_key, title) in self._codes.items() if self._places[pk][0] != title)
        return [(*self._codes[pk], self.count_in([pk])) for pk in named]

    def columns(self, jurisdictions: Sequence[str] = (), code_keys: Sequence[str] = ()) -> list[Column]:
        """Those named, in that order, less any that the viewer cannot see. With none named, every jurisdiction."""
        places = dict.fromkeys(jurisdictions if jurisdictions or code_keys else self.jurisdictions)
        ids = {key: pk for pk, (key, _title) in self._codes.items()}
        code_keys = [*self._once_titled([place for place in places if place not in self.jurisdictions]), *code_keys]
        groups = [
            (jurisdiction_name(place), ("jurisdiction", place), self.jurisdictions[place])
            for place in places
            if place in self.jurisdictions
        ]
        groups += [
            (self._codes[ids[key]][1], ("code", key), [ids[key]]) for key in dict.fromkeys(code_keys) if key in ids
        ]
        reviews = self._reviews({pk for *_names, codes in groups for pk in codes})
        columns = []
        for name, asked_by, codes in groups:
            units = {unit for pk in codes for unit in self._units.get(pk, ())}
            states = {reviews[pk] for pk in codes}
            columns.append(
                Column(name, asked_by, units, self._filings.tally(units), states.pop() if len(states) == 1 else "part")
            )
        return columns

    def topics_of(self, units: Collection[Unit]) -> dict[Unit, list[Topic]]:
        """For each unit, the compared topic or those of its subtopics under which it is filed."""
        tree, by_id = self._filings.tree, {unit.pk: unit for unit in units}
        compared = set(subtree_ids(tree, self._topic))
        found: dict[Unit, list[Topic]] = {unit: [] for unit in units}
        for unit, topic in entries_open_to(self._viewer).filter(unit__in=listed(by_id)).values_list("unit", "topic"):
            if topic in compared:
                found[by_id[unit]].append(tree.by_id[topic])
        return found

    def _once_titled(self, titles: Collection[str]) -> list[str]:
        """The keys of the acts that a saved link names by title. They have since got another, or a jurisdiction."""
        editions = editions_open_to(self._viewer).filter(title__in=titles).order_by("code")
        return [self._codes[pk][0] for pk in editions.values_list("code", flat=True) if pk in self._codes]

    def _reviews(self, code_ids: Collection[int]) -> dict[int, str]:
        units = Unit.objects.filter(index=self._index, code=OuterRef("pk")).exclude(stage=Unit.Stage.OUT)
        open_stages = [stage for stage in Unit.Stage if stage not in (Unit.Stage.SETTLED, Unit.Stage.OUT)]
        excerpts = IndexedCode.objects.filter(index=self._index, code=OuterRef("pk"), excerpts_only=True)
        codes = Code.objects.filter(pk__in=listed(code_ids)).annotate(
            begun=Exists(units.filter(decision__isnull=False)),
            unfinished=Exists(units.filter(stage__in=open_stages)) | Exists(excerpts) | Q(edition__partial=True),
        )
        rows = codes.values_list("pk", "begun", "unfinished")
        return {pk: "none" if not begun else "part" if unfinished else "all" for pk, begun, unfinished in rows}
