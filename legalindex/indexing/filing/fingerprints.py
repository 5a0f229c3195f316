"""Ids pass from one article to another when an act is renumbered, so an exported filing also names its text.

A fingerprint is a short hash of an article's heading and words, followed for a paragraph by a hash of its own words.
"""

import hashlib
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from classifier.words import fold
from legalindex.bulk import in_batches
from legalindex.formats.filings import ParsedFiling
from legalindex.formats.parsed import Unmatched
from legalindex.formats.writing import xml_safe
from legalindex.indexing.filing.parts import main_paragraphs, named_paragraph
from legalindex.indexing.filing.texts import without_label
from legalindex.indexing.models import Part, Unit
from legalindex.legislation.models import Placement, Wording
from legalindex.legislation.naming import Provisions
from legalindex.legislation.paragraphs import paragraphs_of


class Doubtful(Unmatched):
    """The row's id may stand for another text than the one that was filed. An admin can confirm it."""


class Found(NamedTuple):
    placement: Placement
    paragraph: str = ""
    # The id of the wording that was filed, if the library has it and the article now has another.
    former_wording: int | None = None
    # True if the article has been reworded, and the library lacks the wording that was filed.
    amended: bool = False


def fingerprints_of(units: QuerySet[Unit]) -> dict[int, str]:
    """By unit id. Whole acts have none."""
    spans = defaultdict(list)
    placed = units.exclude(placement=None)
    for wording, pk, start, end in placed.values_list("placement__wording", "pk", "start", "end"):
        spans[wording].append((pk, start, end))
    fingerprints: dict[int, str] = {}
    for batch in in_batches(spans):
        for wording, heading, text in Wording.objects.filter(pk__in=batch).values_list("pk", "heading", "text"):
            article = _of_article(heading, text)
            for pk, start, end in spans[wording]:
                fingerprints[pk] = article if start is None else f"{article}-{_of_paragraph(text[start:end])}"
    return fingerprints


class ExportedTexts:
    """Finds, in one code, the article or paragraph that an exported row was about."""

    def __init__(self, provisions: Provisions) -> None:
        self.provisions = provisions
        self.in_force = {each.article_id: each for each in provisions.placements if not each.repealed}
        self.paragraphs: dict[int, dict[str, list[str]]] = {}

    def find(self, row: ParsedFiling) -> Found:
        of_article, _dash, of_paragraph = row.fingerprint.partition("-")
        found = self._by_text(row, of_article) if of_article else Found(self._by_heading(row))
        label, as_of, _serial = Part.parse(row.part)
        if as_of and not of_article:
            raise Doubtful(_("This row is about an earlier wording of %s.") % found.placement)
        if not (of_paragraph and (found.former_wording or found.amended)):
            return found._replace(paragraph=label)
        labels = self._paragraphs(found.placement.wording).get(of_paragraph, [])
        if label not in labels and len(labels) != 1:
            message = _("%(article)s has been amended, and no paragraph reads as paragraph %(part)s did.")
            raise Doubtful(message % {"article": found.placement, "part": label})
        return Found(found.placement, label if label in labels else labels[0])

    def _by_text(self, row: ParsedFiling, fingerprint: str) -> Found:
        holder = self.provisions.by_key.get(row.article)
        gone = row.repealed and not self.provisions.code.repealed
        if holder and not gone and self._of(holder.wording) == fingerprint:
            return Found(holder)
        same = [each for each in self._by_fingerprint[fingerprint] if not (gone and each.article_id in self.in_force)]
        articles = {each.article_id: each for each in [each for each in same if each.key == row.article] or same}
        if len(articles) == 1:
            (then,) = articles.values()
            now = then if row.excerpt else self.in_force.get(then.article_id, then)
            return Found(now, former_wording=then.wording_id if then.wording_id != now.wording_id else None)
        if row.excerpt:
            raise Doubtful(
                _('The library lacks the wording of "%s" that was filed. Import that edition.') % row.article
            )
        if holder and not articles and not gone and self._with_heading[_plain(row.heading)] == [holder]:
            return Found(holder, amended=True)
        raise self._doubt(row)

    def _by_heading(self, row: ParsedFiling) -> Placement:
        """For a row without a fingerprint, such as one that a program wrote."""
        holder = self.provisions.with_id(row.article)
        if not (row.heading or row.status):
            return holder
        # Only the decisions export has a status, and only it has rows about articles that are gone.
        rivals = {holder.article_id: holder} | (self._gone_by_key[row.article] if row.status else {})
        fitting = [each for each in rivals.values() if not row.heading or self._is_headed(each, row)]
        if len(fitting) != 1:
            raise self._doubt(row)
        return fitting[0]

    def _doubt(self, row: ParsedFiling) -> Unmatched:
        facts = {"id": row.article, "name": f"{row.article} {row.heading}".strip(), "act": self.provisions.code}
        if holder := self.provisions.by_key.get(row.article):
            message = _(
                'This row was about "%(name)s", but that id now belongs to %(article)s, which may be another article. '
                "Name the right article, or file the row as it is if it is the same one."
            )
            return Doubtful(message % (facts | {"article": holder}))
        return Doubtful(_('"%(name)s" was not found in %(act)s.') % facts)

    @staticmethod
    def _is_headed(placement: Placement, row: ParsedFiling) -> bool:
        return _plain(placement.wording.heading) == _plain(row.heading)

    @staticmethod
    def _of(wording: Wording) -> str:
        return _of_article(wording.heading, wording.text)

    def _paragraphs(self, wording: Wording) -> dict[str, list[str]]:
        """The labels of its paragraphs and points, by their hash."""
        if wording.pk not in self.paragraphs:
            spans = {span.label: span for span in main_paragraphs(wording.text)}
            points = (line.address for line in paragraphs_of(wording.text) if line.address not in spans)
            labels = self.paragraphs[wording.pk] = defaultdict(list)
            for span in filter(
                None, [*spans.values(), *(named_paragraph(wording.text, each) for each in points if each)]
            ):
                labels[_of_paragraph(wording.text[span.start : span.end])].append(span.label)
        return self.paragraphs[wording.pk]

    @cached_property
    def _ever_placed(self) -> list[Placement]:
        """Of all editions, oldest first."""
        placements = self.provisions.code.placements.filter(edition__reversed=False, repealed=False)
        return list(placements.prefetch_related("wording").order_by("edition__in_force_from", "pk"))

    @cached_property
    def _by_fingerprint(self) -> defaultdict[str, list[Placement]]:
        wordings = {each.wording_id: each.wording for each in self._ever_placed}
        fingerprints = {pk: self._of(wording) for pk, wording in wordings.items()}
        placements = defaultdict(list)
        for placement in self._ever_placed:
            placements[fingerprints[placement.wording_id]].append(placement)
        return placements

    @cached_property
    def _gone_by_key(self) -> defaultdict[str, dict[int, Placement]]:
        """Articles that are not in force, under the id that they last had."""
        gone: defaultdict[str, dict[int, Placement]] = defaultdict(dict)
        for article, last in {each.article_id: each for each in self._ever_placed}.items():
            if article not in self.in_force:
                gone[last.key][article] = last
        return gone

    @cached_property
    def _with_heading(self) -> defaultdict[str, list[Placement]]:
        placements = defaultdict(list)
        for placement in self.in_force.values():
            if heading := _plain(placement.wording.heading):
                placements[heading].append(placement)
        return placements


def _of_article(heading: str, text: str) -> str:
    # The letter keeps a spreadsheet from taking it for a number.
    return f"t{_hash(f'{heading} {text}')}"


def _of_paragraph(text: str) -> str:
    return _hash(" ".join(without_label(text)))


def _hash(text: str) -> str:
    return hashlib.sha256(" ".join(xml_safe(text).split()).encode()).hexdigest()[:16]


def _plain(heading: str) -> str:
    return " ".join(fold(xml_safe(heading)).split())
