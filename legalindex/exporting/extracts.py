"""Provisions as a reader takes them away: the full text, its citation, its edition and its permanent link."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from urllib.parse import quote

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from legalindex.bulk import in_batches
from legalindex.hints import listed
from legalindex.indexing.models import Origin, Unit
from legalindex.indexing.reading.comparison import jurisdiction_name, jurisdiction_of
from legalindex.legislation.models import Code, Edition, Placement


@dataclass
class Passage:
    code: Code
    edition: Edition
    # None for the title and link of an act that is filed whole.
    placement: Placement | None = None
    paragraph: str = ""
    text: str = ""
    # Such as "Repealed", or that the machine filed it.
    warnings: list[str] = field(default_factory=list)
    # What was filed, if it is listed for its topic.
    unit: Unit | None = None

    @property
    def label(self) -> str:
        """Such as "Article 5, paragraph 2". A provision without a number goes by its heading."""
        if self.placement is None:
            return _("The whole act")
        label = self.placement.label or str(self.placement)
        if self.paragraph:
            return _("%(article)s, paragraph %(part)s") % {"article": label, "part": self.paragraph}
        return label

    @property
    def heading(self) -> str:
        """Empty where it serves as the label."""
        return self.placement.wording.heading if self.placement and self.placement.label else ""

    @property
    def citation(self) -> str:
        """An edition that is not in force keeps its own title."""
        title = self.code.title if self.edition.pk == self.code.edition_id else self.edition.title
        return f"{self.label}, {title}" if self.placement else title

    @property
    def jurisdiction(self) -> str:
        return jurisdiction_name(jurisdiction_of(self.code.key, self.code.jurisdiction))

    @property
    def dated(self) -> str:
        if self.edition.day is None:
            return _("Edition of an unknown day")
        return _("Edition of %(day)s") % {"day": in_words(self.edition.day)}

    @property
    def address(self) -> str:
        """For a link on a page. Both addresses lack the site's own part."""
        return self._address(in_edition=self.edition.pk != self.code.edition_id)

    @property
    def permanent_address(self) -> str:
        """It leads to these words even after an amendment."""
        return self._address(in_edition=True)

    def _address(self, *, in_edition: bool) -> str:
        if self.placement is None:
            return self.code.get_absolute_url()
        address = reverse("article-page", args=[self.placement.article_id])
        address += f"?edition={self.edition.pk}" if in_edition else ""
        return address + (f"#p{quote(self.paragraph)}" if self.paragraph else "")


@dataclass
class Section:
    """A column of a comparison, or an item of a selection. It names units or placements, which are loaded later."""

    title: str = ""
    # A reader's note, or what may be concluded from the section.
    remark: str = ""
    unit_ids: Sequence[int] = ()
    placement_ids: Sequence[int] = ()
    # For the units that are whole acts, the ids of the placements that follow each, by its edition's id.
    whole_acts: Mapping[int, Sequence[int]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.unit_ids) + len(self.placements)

    @property
    def placements(self) -> list[int]:
        return [*self.placement_ids, *chain.from_iterable(self.whole_acts.values())]

    def passages(self) -> list[Passage]:
        passages = []
        for passage in passages_of_units(self.unit_ids):
            passages.append(passage)
            if passage.placement is None:
                passages += passages_at(self.whole_acts.get(passage.edition.pk, ()))
        return passages + passages_at(self.placement_ids)


@dataclass
class Extract:
    title: str
    # The page that it was taken from, without the site's own part.
    address: str
    sections: list[Section]
    remarks: list[str] = field(default_factory=list)
    in_columns: bool = False

    @property
    def size(self) -> int:
        return sum(map(len, self.sections))

    def contents(self) -> set[str]:
        """A name for each section, filed unit and provision that it shows."""
        names = {f"section {section.title}" for section in self.sections}
        names |= {f"unit {pk}" for section in self.sections for pk in section.unit_ids}
        return names | {f"placement {pk}" for section in self.sections for pk in section.placements}


def passages_of_units(unit_ids: Sequence[int]) -> list[Passage]:
    passages = []
    for ids in in_batches(unit_ids):
        # Prefetched, so that the paragraphs of one article share its text, and the articles of one act its edition.
        related = ("code__edition", "placement__wording", "placement__edition")
        units = Unit.objects.filter(pk__in=listed(ids)).prefetch_related(*related).in_bulk()
        for unit in (units[pk] for pk in ids if pk in units):
            passage = _passage(unit.code, unit.placement)
            passage.unit = unit
            passage.paragraph, passage.text = unit.paragraph, passage.text[unit.start : unit.end]
            if unit.decision_id is None:
                passage.warnings.append(str(Origin.MACHINE.label))
            elif unit.recheck:
                passage.warnings.append(_("Not yet rechecked"))
            passages.append(passage)
    return passages


def passages_at(placement_ids: Sequence[int]) -> list[Passage]:
    passages = []
    for ids in in_batches(placement_ids):
        found = Placement.objects.filter(pk__in=listed(ids)).select_related("wording")
        placements = found.prefetch_related("code", "edition").in_bulk()
        passages += [_passage(placements[pk].code, placements[pk]) for pk in ids if pk in placements]
    return passages


def in_words(day: datetime.date) -> str:
    return date_format(day, "j F Y")


def _passage(code: Code, placement: Placement | None) -> Passage:
    edition = placement.edition if placement else code.edition
    assert edition is not None
    passage = Passage(code, edition, placement, text=placement.wording.text if placement else "")
    if code.repealed:
        passage.warnings.append(_("Repealed"))
    elif placement and (placement.repealed or not placement.current):
        passage.warnings.append(_("Not the text in force"))
    return passage
