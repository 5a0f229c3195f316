"""Paragraphs that are filed separately. Each is a unit with a span of its article's text."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from legalindex.bulk import insert_rows, update_rows
from legalindex.indexing.filing.retraining import request_refresh
from legalindex.indexing.filing.texts import text_of, without_label
from legalindex.indexing.filing.writer import changing_units, end_leases, update_units
from legalindex.indexing.models import Unit
from legalindex.legislation.models import Import
from legalindex.legislation.paragraphs import Paragraph, label_of, paragraphs_of

_PLACE = ("placement", "position", "live", "paragraph", "start", "end")


class Span(NamedTuple):
    label: str
    start: int
    end: int


def main_paragraphs(text: str) -> list[Span]:
    """Each with its points; opening words go with the first. A text that is one long list divides into its points."""
    lines = [line for line in paragraphs_of(text) if line.address]
    heads = next((found for depth in (0, 1) if len(found := [p for p in lines if p.depth == depth]) > 1), [])
    bounds = [0, *(head.start for head in heads[1:]), len(text)]
    return [
        Span(head.address, start, start + len(text[start:end].rstrip()))
        for head, start, end in zip(heads, bounds, bounds[1:], strict=False)
    ]


def named_paragraph(text: str, label: str) -> Span | None:
    """By its address ("2-a"), or by a label as people write it ("(2)", "3-bis")."""
    spans = _spans_by_address(text)
    return spans.get(label) or spans.get(label_of(label))


# An amendment or a sheet of filings asks for many paragraphs of one text in a row.
@lru_cache(maxsize=1)
def _spans_by_address(text: str) -> dict[str, Span]:
    """Every paragraph and point, each with the points under it."""
    spans = {}
    enclosing: list[Paragraph] = []
    for line in paragraphs_of(text):
        if line.address:
            enclosing = [*(outer for outer in enclosing if outer.depth < line.depth), line]
        for outer in enclosing:
            spans[outer.address] = Span(outer.address, outer.start, line.end)
    return spans | {span.label: span for span in main_paragraphs(text)}


def parts_of(article: Unit) -> QuerySet[Unit]:
    # Prefetched rather than joined, so that all the parts share one copy of the article's text.
    return _all_parts(article).filter(live=True).prefetch_related("code", "placement__wording").order_by("start")


def can_split(unit: Unit) -> bool:
    return (
        bool(unit.placement)
        and not (unit.paragraph or unit.divided or unit.pinned)
        and bool(main_paragraphs(text_of(unit)))
    )


def split_article(article: Unit, *, source: Import | None = None) -> list[Unit]:
    """Queue the paragraphs in the article's stead. Topics that the whole article has stay until it is revised."""
    with changing_units(article.index, _family(article)) as (tree, units):
        article = units[article.pk]
        if not article.live:
            raise ValidationError(_("%s is no longer part of this index. Nothing was saved.") % article)
        if not article.divided:
            if not can_split(article):
                raise ValidationError(_("This text has no separate paragraphs, so it cannot be split."))
            if article.pending_id:
                raise ValidationError(_("This article is in double review. Split it once that is settled."))
            article.divided, article.divided_by = True, source
            article.save(update_fields=["divided", "divided_by"])
            end_leases([article])
            update_units(tree, align_parts(article))
            request_refresh(article)
    return list(parts_of(article).select_related("decision", "shortlist"))


def join_article(article: Unit) -> bool:
    """Take a split back. False if the article was not split."""
    with changing_units(article.index, _family(article)) as (tree, units):
        if not units[article.pk].divided:
            return False
        parts = list(parts_of(article))
        if any(part.latest_decision_id for part in parts):
            raise ValidationError(_("Some of these paragraphs are filed. Undo those decisions before you join them."))
        if any(part.in_inbox for part in parts):
            raise ValidationError(_("Some of these paragraphs are in the inbox. Deal with them before you join them."))
        _all_parts(article).update(live=False)
        Unit.objects.filter(pk=article.pk).update(divided=False, divided_by=None)
        update_units(tree, [part.pk for part in parts])
    return True


def paragraph_unit(article: Unit, label: str) -> Unit | None:
    """The unit for one named paragraph, made if need be, beside the article's own. None if there is no such label.

    An article that has only this paragraph is its own unit. Call it after `lock_codes`.
    """
    text = text_of(article)
    if article.placement is None or (paragraph := named_paragraph(text, label)) is None:
        return None
    if text[paragraph.start : paragraph.end].strip() == text.strip():
        return article
    part = _all_parts(article).filter(live=True, paragraph=paragraph.label).first()
    part = part or Unit.objects.get(pk=_add_parts(article, [paragraph])[0])
    part.placement = article.placement
    return part


def align_parts(article: Unit) -> list[int]:
    """Make the parts follow the article's wording: each finds its own text, wherever that moved, or else its label.

    A part that finds neither is repealed. In a split article, a paragraph that no part claims becomes a new one.
    Returns the ids of all the parts, for `update_units`.
    """
    parts = list(_all_parts(article).prefetch_related("placement__wording").order_by("-live", "-pk"))
    in_use = [part for part in parts if part.live or part.latest_decision_id]
    text = text_of(article)
    paragraphs = main_paragraphs(text)
    # A file or a judgment may have named a point within a paragraph.
    other_labels = {part.paragraph for part in in_use} - {paragraph.label for paragraph in paragraphs}
    points = {named_paragraph(text, label) for label in other_labels} - set(paragraphs)
    paragraphs = [*paragraphs, *sorted(filter(None, points))] if article.live else []
    claimed = _claim(parts if article.divided else in_use, paragraphs, text)

    # Labels may change hands, and only live parts need unique ones.
    _all_parts(article).update(live=False)
    update_rows(Unit, _PLACE, [(*_place(article, paragraph), part.pk) for paragraph, part in claimed.items()])
    unclaimed = [paragraph for paragraph in paragraphs if paragraph not in claimed] if article.divided else []
    return [*(part.pk for part in parts), *_add_parts(article, unclaimed)]


def _claim(parts: Sequence[Unit], paragraphs: Sequence[Span], text: str) -> dict[Span, Unit]:
    """Pair paragraphs with the parts that have their words, and then with those that have their label."""
    with_words: defaultdict[tuple[str, ...], list[Unit]] = defaultdict(list)
    for part in parts:
        with_words[tuple(without_label(text_of(part)))].append(part)
    claimed = {}
    for paragraph in paragraphs:
        if same := with_words.get(tuple(without_label(text[paragraph.start : paragraph.end]))):
            claimed[paragraph] = same.pop(0)
    taken = set(claimed.values())
    with_label = {part.paragraph: part for part in reversed(parts) if part not in taken}
    for paragraph in paragraphs:
        if paragraph not in claimed and paragraph.label in with_label:
            claimed[paragraph] = with_label.pop(paragraph.label)
    return claimed


def _add_parts(article: Unit, paragraphs: Sequence[Span]) -> list[int]:
    whose = (article.index_id, article.code_id, article.article_id)
    rows = [(*whose, *_place(article, paragraph)) for paragraph in paragraphs]
    return insert_rows(Unit, ["index", "code", "article", *_PLACE], rows)


def _place(article: Unit, paragraph: Span) -> tuple[object, ...]:
    """The values of the fields in `_PLACE`."""
    return (article.placement_id, article.position, True, *paragraph)


def _all_parts(article: Unit) -> QuerySet[Unit]:
    return Unit.objects.filter(index=article.index_id, article=article.article_id, pinned=False).exclude(paragraph="")


def _family(article: Unit) -> list[int]:
    return [article.pk, *_all_parts(article).values_list("pk", flat=True)]
