import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db import connection, transaction

from legalindex.indexing.filing.locks import keep_units
from legalindex.indexing.models import Shortlist, Unit
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import Tree

Row = TypeVar("Row")

SHOWN = 5
QUEUE_HEAD = 1000
# Below any priority that a model gives.
SUNK = -1e9
BATCH = 250
# SQLite has one writer at a time. The pause between batches lets a waiting decision through.
SQLITE_PAUSE_SECONDS = 0.025


@dataclass(frozen=True)
class Offer:
    """A suggestion as it stands in today's tree."""

    topic: Topic
    score: float
    ticked: bool
    # Why: words of the unit that speak for the topic, and ids of like units that were filed under it.
    words: Sequence[str] = ()
    similar: Sequence[int] = ()


def offers(tree: Tree, suggestions: Sequence[dict[str, Any]]) -> list[Offer]:
    """A shortlist may be older than the tree, so merges are followed and topics closed to filing are dropped."""
    found: dict[int, Offer] = {}
    for suggestion in suggestions:
        topic = tree.successor(tree.by_key[suggestion["id"]]) if suggestion["id"] in tree.by_key else None
        if topic and tree.is_fileable(topic):
            reasons = suggestion.get("words", ()), suggestion.get("similar", ())
            found.setdefault(topic.pk, Offer(topic, suggestion["score"], suggestion["ticked"], *reasons))
    return list(found.values())


def scored(shortlist: Sequence[Offer]) -> list[dict[str, Any]]:
    """The form in which exports and the API give a shortlist."""
    return [{"id": offer.topic.key, "score": offer.score} for offer in shortlist]


def short_transactions(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """Batches small enough to write without holding up an expert."""
    for start in range(0, len(rows), BATCH):
        if start and connection.vendor == "sqlite":
            time.sleep(SQLITE_PAUSE_SECONDS)
        yield rows[start : start + BATCH]


def save_shortlists(index: Index, shortlists: Sequence[Shortlist]) -> None:
    """Replace these units' shortlists, except where a newer model got there first."""
    # In the order of their units, so that a refresh and a training that overlap cannot deadlock.
    for batch in short_transactions(sorted(shortlists, key=lambda shortlist: shortlist.unit_id)):
        for shortlist in batch:
            shortlist.best = shortlist.suggestions[0]["id"] if shortlist.suggestions else ""
        with transaction.atomic():
            units = Unit.objects.filter(pk__in=keep_units(index, [shortlist.unit_id for shortlist in batch]))
            numbers = dict(units.values_list("pk", "shortlist__model_number"))
            Shortlist.objects.bulk_create(
                [s for s in batch if s.unit_id in numbers and (numbers[s.unit_id] or 0) <= s.model_number],
                update_conflicts=True,
                unique_fields=["unit"],
                update_fields=["suggestions", "best", "model_number", "priority", "confidence"],
            )


@transaction.atomic
def sink_settled(index_id: int) -> None:
    """Move the shortlists of decided units off the head of the queue, where every `next` would have to pass them.

    They are kept for an undo, whose refresh gives them a priority again.
    """
    head = Shortlist.objects.filter(index=index_id).order_by("-priority").values("unit")[:QUEUE_HEAD]
    settled = Shortlist.objects.filter(unit__in=head, unit__stage=Unit.Stage.SETTLED, priority__gt=SUNK)
    ids = list(settled.select_for_update(of=["self"], skip_locked=True).values_list("pk", flat=True))
    Shortlist.objects.filter(pk__in=ids).update(priority=SUNK)
