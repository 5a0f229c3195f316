"""Paragraphs that are filed separately. Each is a unit with a span of its article's text."""

from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from legalindex.indexing.inbox import close_referrals
from legalindex.indexing.models import IndexEntry, Origin, Unit
from legalindex.indexing.retraining import request_refresh
from legalindex.indexing.texts import mark_if_reworded, text_of, without_label
from legalindex.legislation.paragraphs import label_of, paragraphs_of, within


class Span(NamedTuple):
    label: str
    start: int
    end: int


def main_paragraphs(text: str) -> list[Span]:
    """Each with its points; opening words go with the first. A text that is one long list divides into its points."""
    lines = [line for line in paragraphs_of(text) if line.address]
    heads = next((found for depth in (0, 1) if len(found := [p for p in lines if p.depth == depth]) > 1), [])
    bounds = [0, *(head.start for head in heads[1:]), len(text)]
    return [Span(head.address, bounds[at], len(text[: bounds[at + 1]].rstrip())) for at, head in enumerate(heads)]


def named_paragraph(text: str, label: str) -> Span | None:
    """By its address ("2-a"), or by a label as people write it ("(2)", "3-bis")."""
    lines = paragraphs_of(text)
    addresses = {line.address for line in lines if line.address}
    if (address := next((name for name in (label, label_of(label)) if name in addresses), None)) is None:
        return None
    found = within(lines, address)
    main = (span for span in main_paragraphs(text) if span.label == address)
    return next(main, Span(address, found[0].start, found[-1].end))


def parts_of(article: Unit) -> QuerySet[Unit]:
    parts = Unit.objects.filter(index=article.index_id, article=article.article_id, live=True, pinned=False).exclude(
        part=""
    )
    return parts.select_related("code", "placement__wording").order_by("start")


def can_split(unit: Unit) -> bool:
    return (
        bool(unit.placement) and not (unit.part or unit.divided or unit.pinned) and bool(main_paragraphs(text_of(unit)))
    )


@transaction.atomic
def split_article(article: Unit) -> list[Unit]:
    """Queue the paragraphs in the article's stead. Topics that the whole article has stay until it is revised."""
    _lock(article)
    if not article.divided:
        if not can_split(article):
            raise ValidationError(_("This text has no separate paragraphs, so it cannot be split."))
        if article.pending_id:
            raise ValidationError(_("This article is in double review. Split it once that is settled."))
        article.divided, article.leased_to = True, None
        article.save(update_fields=["divided", "leased_to"])
        close_referrals([article.pk], by=None)
        IndexEntry.objects.filter(unit=article, origin=Origin.MACHINE).delete()
        align_parts(article)
        request_refresh(article)
    return list(parts_of(article))


@transaction.atomic
def join_article(article: Unit) -> None:
    """Take a split back."""
    _lock(article)
    parts = Unit.objects.filter(
        pk__in=list(parts_of(article).select_for_update(of=["self"]).values_list("pk", flat=True))
    )
    if parts.filter(Q(decision__isnull=False) | Q(pending__isnull=False)).exists():
        raise ValidationError(_("Some of these paragraphs are filed. Undo those decisions before you join them."))
    parts.update(live=False)
    article.divided = False
    article.save(update_fields=["divided"])


@transaction.atomic
def paragraph_unit(article: Unit, label: str) -> Unit | None:
    """The unit for one named paragraph, made if need be, beside the article's own. None if there is no such label.

    An article that has only this paragraph is its own unit.
    """
    _lock(article)
    text = text_of(article)
    if article.placement is None or (paragraph := named_paragraph(text, label)) is None:
        return None
    if text[paragraph.start : paragraph.end].strip() == text.strip():
        return article
    part = parts_of(article).filter(part=paragraph.label).first() or Unit()
    _place(part, article, paragraph)
    return part


def align_parts(article: Unit) -> None:
    """Make the parts follow the article's wording: each finds its own text, wherever that moved, or else its label.

    A part that finds neither is repealed. In a split article, a paragraph that no part claims becomes a new one.
    """
    everyone = Unit.objects.filter(index=article.index_id, article=article.article_id, pinned=False).exclude(part="")
    waiting = [
        part
        for part in everyone.select_related("placement__wording", "decision__wording").order_by("-live", "-pk")
        if part.live or part.decision_id or article.divided
    ]
    # Labels may change hands, and only live parts need unique ones.
    everyone.update(live=False)
    text = text_of(article)
    unclaimed = []
    main = main_paragraphs(text)
    points = {named_paragraph(text, part.part) for part in waiting if part.live or part.decision_id} - {None, *main}
    for paragraph in [*main, *filter(None, points)] if article.live else []:
        words = without_label(text[paragraph.start : paragraph.end])
        if same := next((part for part in waiting if without_label(text_of(part)) == words), None):
            waiting.remove(same)
            _place(same, article, paragraph)
        else:
            unclaimed.append(paragraph)
    for paragraph in unclaimed:
        namesake = next((part for part in waiting if part.part == paragraph.label), None)
        if namesake or article.divided:
            _place(namesake or Unit(), article, paragraph)


def _place(part: Unit, article: Unit, paragraph: Span) -> None:
    part.index_id, part.code_id, part.article_id = article.index_id, article.code_id, article.article_id
    part.placement, part.position, part.live = article.placement, article.position, True
    part.part, part.start, part.end = paragraph.label, paragraph.start, paragraph.end
    mark_if_reworded(part)
    moved = ["placement", "position", "live", "part", "start", "end", "recheck"]
    part.save(update_fields=moved if part.pk else None)


def _lock(article: Unit) -> None:
    article.refresh_from_db(from_queryset=Unit.objects.select_for_update(no_key=True))
