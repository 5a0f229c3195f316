"""The articles that help to decide one: its neighbours, those it cites, and similar ones that are decided."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from django.urls import reverse

from legalindex.accounts.models import User
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.models import Unit
from legalindex.indexing.queue.shortlists import Offer
from legalindex.indexing.reading.entries import unit_previews
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.models import Placement
from legalindex.legislation.queries import neighbouring_article_ids
from legalindex.legislation.references.queries import cited_in
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree
from legalindex.web.reader.wording import shorten

SIMILAR_SHOWN = 3
CITED_SHOWN = 6
OPENING_LENGTH = 200
# A suggestion that scores less gets no examples, which would only distract.
MIN_EXAMPLE_SCORE = 0.15


@dataclass
class Preview:
    title: str
    code: str
    url: str
    opening: str
    language: str
    topics: list[Topic] = field(default_factory=list)


@dataclass
class Related:
    neighbours: list[Preview] = field(default_factory=list)
    cited: list[Preview] = field(default_factory=list)
    similar: list[Preview] = field(default_factory=list)


def related_to(tree: Tree, unit: Unit, expert: User, shortlist: Sequence[Offer], cited: Sequence[int]) -> Related:
    """Only people's standing decisions are shown, so this gives away neither a blind answer nor a hidden shortlist."""
    # Take the most similar unit of each suggestion in turn, so that the examples do not all argue for one topic.
    likely = [offer for at, offer in enumerate(shortlist) if not at or offer.score >= MIN_EXAMPLE_SCORE]
    turns = (offer.similar[turn] for turn in range(SIMILAR_SHOWN) for offer in likely if turn < len(offer.similar))
    similar = [pk for pk in dict.fromkeys(turns) if pk != unit.pk][:SIMILAR_SHOWN]
    cited = cited[:CITED_SHOWN]
    here = unit.placement
    neighbours = neighbouring_article_ids(here) if here else []
    by_unit, by_article = _previews(tree, similar, [*neighbours, *cited])
    if here and (outside := set(cited) - by_article.keys()):
        placements = cited_in([here.wording_id], among=codes_open_to(expert)).filter(article__in=outside)
        by_article |= {placement.article_id: _outside_the_index(placement) for placement in placements}
    return Related(
        neighbours=[by_article[article] for article in neighbours if article in by_article],
        cited=[by_article[article] for article in cited if article in by_article],
        similar=[by_unit[pk] for pk in similar if pk in by_unit and by_unit[pk].topics],
    )


def _previews(
    tree: Tree, unit_ids: Collection[int], article_ids: Collection[int]
) -> tuple[dict[int, Preview], dict[int, Preview]]:
    """The previews by unit id, and those of whole articles by article id as well."""
    by_unit, by_article = {}, {}
    for row in unit_previews(tree.index, unit_ids, article_ids, OPENING_LENGTH + 1):
        code, title, language = row["code__key"], row["code__title"], row["code__language"]
        if row["article"]:
            label = Placement(kind=row["placement__kind"], number=row["placement__number"]).label
            name = " ".join(filter(None, [label, row["heading"]])) or row["placement__key"]
            url = reverse("article", args=[code, row["placement__key"]])
            preview = Preview(name, title, url, shorten(row["opening"], OPENING_LENGTH), language)
        else:
            preview = Preview(title, "", reverse("code", args=[code]), "", language)
        preview.topics = current_topics(tree, row["decision__topics"] or ())
        by_unit[row["pk"]] = preview
        if not row["paragraph"] and not row["as_of"]:
            by_article[row["article"]] = preview
    return by_unit, by_article


def _outside_the_index(placement: Placement) -> Preview:
    code, opening = placement.code, shorten(placement.wording.text, OPENING_LENGTH)
    return Preview(str(placement), code.title, placement.get_absolute_url(), opening, code.language)
