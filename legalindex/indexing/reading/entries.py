"""How the articles that a viewer is reading are filed."""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Left

from legalindex.accounts.models import Role, Viewer
from legalindex.collation import Alphabetical
from legalindex.indexing.models import IndexEntry, Unit
from legalindex.indexing.reading.visibility import entries_open_to
from legalindex.legislation.access import codes_shown_in
from legalindex.legislation.models import Code, Placement
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index


def entries_on_article(viewer: Viewer, placement: Placement) -> list[IndexEntry]:
    """The entries of the article and of its code as a whole. In an earlier edition only pinned excerpts have any."""
    units = Q(unit__placement=placement)
    if placement.current:
        units |= Q(unit__article=None)
    return list(_in_display_order(viewer).filter(units, unit__code=placement.code_id))


def entries_on_code_page(viewer: Viewer, code: Code, placements: QuerySet[Placement]) -> QuerySet[IndexEntry]:
    """The entries of these articles and of their code as a whole."""
    units = Q(unit__placement__in=placements.values("pk")) | Q(unit__article=None)
    return _in_display_order(viewer).filter(units, unit__code=code)


def entries_on_placements(viewer: Viewer, placements: Collection[Placement]) -> QuerySet[IndexEntry]:
    return _in_display_order(viewer).filter(unit__placement__in=placements)


def units_to_review(viewer: Viewer, placement: Placement) -> QuerySet[Unit]:
    """The units that file this article or its whole code, in the indexes in which the viewer is an expert."""
    units = Unit.objects.filter(Q(article=placement.article_id) | Q(article=None), code=placement.code_id)
    reviewed = units.filter(index__in=indexes_open_to(viewer, Role.EXPERT))
    return reviewed.select_related("index").order_by(Alphabetical("index__title"), "pk")


def has_unfiled_units(viewer: Viewer, index: Index) -> bool:
    """Whether any code that the viewer sees in the index still has units that nobody has decided as a whole."""
    stages = [Unit.Stage.UNDECIDED, Unit.Stage.DOUBLE_REVIEW, Unit.Stage.INBOX, Unit.Stage.SENT_BACK]
    unread = Q(decision=None) | Q(recheck=Unit.Recheck.PARTIAL)
    waiting = Unit.objects.filter(unread, index=index, code=OuterRef("pk"), stage__in=stages)
    return codes_shown_in(viewer, index).filter(Exists(waiting)).exists()


def unit_previews(index: Index, unit_ids: Collection[int], article_ids: Collection[int], length: int) -> list[Any]:
    """A dictionary for each of these units and whole articles, with its topics and the first `length` characters."""
    whole_articles = Q(article__in=article_ids, paragraph="", as_of=None)
    rows = Unit.objects.filter(Q(pk__in=unit_ids) | whole_articles, live=True).values(
        *("pk", "index", "article", "paragraph", "as_of", "decision__topics"),
        *("code__key", "code__title", "code__language", "placement__key", "placement__kind", "placement__number"),
        heading=F("placement__wording__heading"),
        opening=Left("placement__wording__text", length),
    )
    # Not in the query, where a condition on the index would lead SQLite to read all of that index's units.
    return [row for row in rows if row["index"] == index.pk]


def _in_display_order(viewer: Viewer) -> QuerySet[IndexEntry]:
    entries = entries_open_to(viewer).select_related("unit", "topic__index")
    return entries.order_by("unit__index", "unit", "topic__position", "topic")
