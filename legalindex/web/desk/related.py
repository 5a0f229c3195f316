"""The articles that help to decide one: its neighbours, those it cites, and like ones that are decided."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from django.db.models import Q
from django.db.models.functions import Left
from django.urls import reverse

from legalindex.accounts.models import User
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.models import Unit
from legalindex.indexing.queue.shortlists import Offer
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.models import Placement
from legalindex.legislation.references.queries import cited_in
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree
from legalindex.web.reader.wording import shorten

SIMILAR, CITED, OPENING = 3, 6, 200
# Examples of a less likely topic would only distract.
LIKELY = 0.15


@dataclass
class Glimpse:
    title: str
    code: str
    url: str
    opening: str
    language: str
    topics: list[Topic] = field(default_factory=list)


@dataclass
class Related:
    neighbours: list[Glimpse] = field(default_factory=list)
    cited: list[Glimpse] = field(default_factory=list)
    similar: list[Glimpse] = field(default_factory=list)


def related_to(tree: Tree, unit: Unit, expert: User, shortlist: Sequence[Offer], cited: Sequence[int]) -> Related:
    """Only people's standing decisions are shown, so this gives away neither a blind answer nor a hidden shortlist."""
    # The closest for each suggestion in turn, so that the examples do not all argue for one topic.
    likely = [offer for at, offer in enumerate(shortlist) if not at or offer.score >= LIKELY]
    turns = (offer.similar[turn] for turn in range(SIMILAR) for offer in likely if turn < len(offer.similar))
    similar = [pk for pk in dict.fromkeys(turns) if pk != unit.pk][:SIMILAR]
    neighbours, cited = {}, cited[:CITED]
    if here := unit.placement:
        around = Placement.objects.filter(edition=here.edition_id, position__in=[here.position - 1, here.position + 1])
        neighbours = dict(around.values_list("position", "article"))
    by_unit, by_article = _glimpses(tree, similar, [*neighbours.values(), *cited])
    if here and (outside := set(cited) - by_article.keys()):
        placements = cited_in([here.wording_id], among=codes_open_to(expert)).filter(article__in=outside)
        by_article |= {placement.article_id: _outside_the_index(placement) for placement in placements}
    return Related(
        neighbours=[by_article[article] for _at, article in sorted(neighbours.items()) if article in by_article],
        cited=[by_article[article] for article in cited if article in by_article],
        similar=[by_unit[pk] for pk in similar if pk in by_unit and by_unit[pk].topics],
    )


def _glimpses(
    tree: Tree, unit_ids: Collection[int], article_ids: Collection[int]
) -> tuple[dict[int, Glimpse], dict[int, Glimpse]]:
    # The index is compared here and not in the query, where it would tempt SQLite to read all of that index's units.
    rows = Unit.objects.filter(
        Q(pk__in=unit_ids) | Q(article__in=article_ids, paragraph="", as_of=None), live=True
    ).values_list(
        *(
            "pk",
            "index",
            "article",
            "paragraph",
            "as_of",
            "decision__topics",
            "code__key",
            "code__title",
            "code__language",
        ),
        *("placement__key", "placement__kind", "placement__number", "placement__wording__heading"),
        Left("placement__wording__text", OPENING + 1),
    )
    by_unit, by_article = {}, {}
    for pk, index, article, paragraph, as_of, topics, code, title, language, key, kind, number, heading, text in rows:
        if index != tree.index.pk:
            continue
        if article:
            name = " ".join(filter(None, [Placement(kind=kind, number=number).label, heading])) or key
            glimpse = Glimpse(name, title, reverse("article", args=[code, key]), shorten(text, OPENING), language)
        else:
            glimpse = Glimpse(title, "", reverse("code", args=[code]), "", language)
        glimpse.topics = current_topics(tree, topics or ())
        by_unit[pk] = glimpse
        if not (paragraph or as_of):
            by_article[article] = glimpse
    return by_unit, by_article


def _outside_the_index(placement: Placement) -> Glimpse:
    code, opening = placement.code, shorten(placement.wording.text, OPENING)
    return Glimpse(str(placement), code.title, placement.get_absolute_url(), opening, code.language)
