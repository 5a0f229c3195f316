"""The past decisions that the model most doubts."""

from collections import Counter
from collections.abc import Mapping

from django.db import transaction
from django.db.models import F, QuerySet

from classifier import corpus
from legalindex.indexing.filing.facts import decisions_in_effect
from legalindex.indexing.filing.locks import keep_units
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.models import Doubt, Origin, Unit
from legalindex.indexing.queue.shortlists import SHOWN
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

KEPT = 200
SLIGHTEST = 0.25


def save_doubts(index: Index, held_out: Mapping[int, corpus.Shortlist]) -> None:
    """`held_out` has, by unit id, shortlists made without that unit's decision."""
    tree = tree_of(Index.objects.get(pk=index.pk))
    found = []
    for unit, decision, topics in index.units.filter(stage=Unit.Stage.SETTLED).values_list(
        "pk", "decision", "decision__topics"
    ):
        if unit in held_out and all(topic in tree.by_id for topic in topics):
            strength = _strength(held_out[unit].suggestions, {topic.key for topic in current_topics(tree, topics)})
            if strength >= SLIGHTEST:
                found.append((strength, unit, decision, topics))
    # A second person, or the same one again, has chosen the same topics: asking once more would only nag.
    by_experts = decisions_in_effect().filter(unit__index=index, origin=Origin.EXPERT).values("unit")
    given = Counter(
        (unit, tuple(topics))
        for unit, topics in decisions_in_effect().filter(unit__in=by_experts).values_list("unit", "topics")
    )
    doubts = [
        (unit, Doubt(decision_id=decision, index=index, strength=strength, suggestions=_stored(held_out[unit])))
        for strength, unit, decision, topics in sorted(found, reverse=True)
        if given[unit, tuple(topics)] < 2
    ][:KEPT]
    with transaction.atomic():
        existing = keep_units(index, [unit for unit, _doubt in doubts])
        index.doubts.all().delete()
        Doubt.objects.bulk_create((doubt for unit, doubt in doubts if unit in existing), ignore_conflicts=True)


def most_doubted(index: Index) -> QuerySet[Doubt]:
    standing = index.doubts.filter(decision__unit__decision=F("decision"), decision__unit__stage=Unit.Stage.SETTLED)
    shown = ("decision__expert", "decision__undone_by", "decision__unit__code", "decision__unit__placement__wording")
    return standing.select_related(*shown).order_by("-strength", "pk")


def _stored(shortlist: corpus.Shortlist) -> list[dict[str, object]]:
    return [{"id": s.topic, "score": round(s.score, 4), "ticked": s.ticked} for s in shortlist.suggestions[:SHOWN]]


def _strength(suggestions: tuple[corpus.Suggestion, ...], chosen: set[str]) -> float:
    """High when the model is sure of a topic that was left out, and believes in none that was chosen."""
    left_out = max((s.score for s in suggestions if s.topic not in chosen), default=0)
    return left_out * (1 - max((s.score for s in suggestions if s.topic in chosen), default=0))
