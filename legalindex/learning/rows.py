"""The classifier's shortlists as rows, adjusted for the topics that were added or removed since the training."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from classifier import corpus
from legalindex.indexing.models import Shortlist
from legalindex.indexing.queue.shortlists import SHOWN, offers
from legalindex.learning.examples import classifier_topics
from legalindex.learning.models import ModelVersion
from legalindex.topics.tree import Tree

if TYPE_CHECKING:
    from classifier.descriptions import Descriptions

# A new topic is shown where its description is among the few that fit the text best.
BEST_DESCRIBED = 3


def as_row(index_id: int, unit_id: int, shortlist: corpus.Shortlist, model_number: int) -> Shortlist:
    return Shortlist(
        unit_id=unit_id,
        index_id=index_id,
        suggestions=[_as_json(suggestion) for suggestion in shortlist.suggestions],
        model_number=model_number,
        priority=shortlist.priority,
        confidence=shortlist.suggestions[0].score if shortlist.suggestions else 0,
    )


def needs_adjusting(tree: Tree, row: Shortlist) -> bool:
    enough = min(SHOWN, len(_fileable(tree)))
    return len(offers(tree, row.suggestions)) < enough or bool(_new_topics(tree, row.model_number))


def adjust_to_tree(tree: Tree, rows: Sequence[Shortlist], units: Sequence[corpus.Unit]) -> None:
    """Give each row the new topics that fit its unit, and at least five that can be filed in."""
    pairs = [(row, unit) for row, unit in zip(rows, units, strict=True) if needs_adjusting(tree, row)]
    if not pairs:
        return
    described = _descriptions(tree).suggest([unit for _, unit in pairs])
    for (row, _), fitting in zip(pairs, described, strict=True):
        offered = offers(tree, row.suggestions)
        scores = {offer.topic.key: offer.score for offer in offered}
        fresh = [suggestion for suggestion in fitting if suggestion.topic not in scores]
        new_topics = _new_topics(tree, row.model_number)
        best = [found for found in fitting[:BEST_DESCRIBED] if found.score and found.topic in new_topics]
        # Level with the third, so that it is among the five shown; one that fits well rises further by itself.
        floor = offered[:BEST_DESCRIBED][-1].score if offered else 0
        added = [corpus.Suggestion(found.topic, max(found.score, floor)) for found in best if found in fresh]
        lowest = min(scores.values(), default=1)
        rest = [corpus.Suggestion(found.topic, min(found.score, lowest)) for found in fresh if found not in best]
        filling = rest[: max(SHOWN - len(offered) - len(added), 0)]
        together = [*map(_as_json, added), *row.suggestions, *map(_as_json, filling)]
        row.suggestions = sorted(together, key=lambda suggestion: -suggestion["score"])
        if row.suggestions and not offered:
            row.confidence = row.suggestions[0]["score"]


def _as_json(suggestion: corpus.Suggestion) -> dict[str, Any]:
    found: dict[str, Any] = {"id": suggestion.topic, "score": round(suggestion.score, 4), "ticked": suggestion.ticked}
    reasons = {"words": list(suggestion.words), "similar": [int(key) for key in suggestion.similar]}
    return found | {name: reason for name, reason in reasons.items() if reason}


@lru_cache(maxsize=8)
def _fileable(tree: Tree) -> frozenset[str]:
    return frozenset(topic.key for topic in tree.below() if tree.is_fileable(topic))


@lru_cache(maxsize=32)
def _new_topics(tree: Tree, model_number: int) -> frozenset[str]:
    """The topics that this model does not know. Number 0 stands for no model."""
    known = ModelVersion.objects.filter(index=tree.index, number=model_number).values_list("topics", flat=True).first()
    return _fileable(tree).difference(known or ())


@lru_cache(maxsize=3)
def _descriptions(tree: Tree) -> "Descriptions":
    from classifier.descriptions import Descriptions

    language = tree.index.codes.exclude(language="").values_list("language", flat=True).first()
    return Descriptions.fit(classifier_topics(tree), language or "")
