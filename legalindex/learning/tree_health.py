"""The health of an index's tree: asking for a check, making it in the worker, and reading its result."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.corpus import CannotTrain
from legalindex.accounts.models import User
from legalindex.indexing.filing.blindness import is_secret
from legalindex.indexing.filing.facts import decisions_in_effect
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.reading.snapshots import snapshot_of
from legalindex.jobs.kinds import JobKind, Progress
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.learning.examples import classifier_topics, classifier_units, units_to_file
from legalindex.topics.edits import live_topic
from legalindex.topics.models import HealthReport, Index, Topic
from legalindex.topics.tree import Tree, tree_of

if TYPE_CHECKING:
    from classifier.health.predictions import Numbers, Predictions
    from classifier.health.what_if import Estimate

CHECK_HEALTH = JobKind("tree-health", gettext_lazy("Checking the topic tree"))
FIND_ARTICLES = JobKind("topic-candidates", gettext_lazy("Finding articles for a topic"))
# A model learns little from fewer articles than this.
THIN_BELOW = 5
LEVELS_ESTIMATED = 3

# By a topic's key, the ids from its top branch down to itself.
Paths = dict[str, list[int]]


def request_check(*, index: Index, by: User | None) -> Job:
    return request_job(CHECK_HEALTH, by=by, index_id=index.pk)


def request_candidates(*, index: Index, key: str, by: User | None) -> Job:
    tree = tree_of(index)
    if not tree.is_fileable(topic := live_topic(tree, key)):
        raise ValidationError(_('"%s" has subtopics. Search for one of them.') % topic)
    return request_job(FIND_ARTICLES, by=by, index_id=index.pk, key=key)


def check_health(*, index: Index, progress: Progress) -> None:
    from classifier.health.report import FEWEST_UNITS, examine

    stamp, tree = index.tree_stamp, tree_of(index)
    units = classifier_units(tree, units_to_file(index).filter(recheck=""))
    progress(0.1)
    try:
        findings, predictions = examine(units, classifier_topics(tree), opinions=_opinions(tree), progress=progress)
    except CannotTrain as lack:
        refusal = _("The check needs at least %d filed articles or codes, under two topics or more.")
        raise ValidationError(refusal % FEWEST_UNITS) from lack
    found = asdict(findings)
    _mark_losses(found, predictions, tree)
    fields = {"tree_stamp": stamp, "findings": found, "trials": predictions.dumps()}
    HealthReport.objects.update_or_create(index=index, defaults=fields)


def find_candidates(*, index: Index, key: str) -> list[int]:
    """Ids of decided units that may belong under this topic too, best first."""
    from classifier.health.candidates import candidates

    tree = tree_of(index)
    live_topic(tree, key)
    units = classifier_units(tree, index.units.filter(live=True).exclude(decision=None))
    (topic,) = (topic for topic in classifier_topics(tree) if topic.key == key)
    return candidates(units, topic) if units else []


@dataclass(frozen=True)
class Sparse:
    """Known without a check, so always up to date."""

    empty: list[Topic]
    thin: list[Topic]
    undescribed: list[Topic]
    counts: dict[int, int]


def sparse_topics(tree: Tree) -> Sparse:
    filed = snapshot_of(tree.index.pk)
    counts = {pk: count for pk, units in filed.topics.items() if (count := len(set(units) - filed.provisional))}
    leaves = [topic for topic in tree.below() if not tree.children(topic)]
    return Sparse(
        empty=[topic for topic in leaves if topic.id not in counts],
        thin=sorted((t for t in leaves if 0 < counts.get(t.id, 0) < THIN_BELOW), key=lambda t: counts[t.id]),
        undescribed=sorted((t for t in leaves if not t.description), key=lambda t: -counts.get(t.id, 0)),
        counts=counts,
    )


def confusion(tree: Tree, depth: int) -> dict[tuple[int, int], list[int]]:
    """Unit ids by the ids of the topic at this depth that they are filed under, and of the one suggested."""
    predictions = _predictions(tree.index)
    return predictions.confusion(_grouping(predictions, _paths(predictions, tree), depth)) if predictions else {}


def what_if(before: Tree, after: Tree) -> "dict[int | None, Estimate] | None":
    """By depth, with None for the topics themselves; only where the change regroups any. None before a check."""
    if (predictions := _predictions(before.index)) is None:
        return None
    return _estimates(predictions, _paths(predictions, before), _paths(predictions, after))


def better_homes(tree: Tree, branch: Topic) -> dict[str, str]:
    """Where the last check would put the subtopics of a catch-all branch."""
    reports = HealthReport.objects.filter(index=tree.index).values_list("findings", flat=True)
    found = (each for findings in reports for each in findings["catch_alls"] if each["topic"] == branch.key)
    homes = {child: tree.by_key[home] for each in found for child, home in each["homes"].items()}
    return {child: home.key for child, home in homes.items() if home.is_live and branch not in tree.ancestors(home)}


def with_examples(findings: dict[str, Any]) -> list[dict[str, Any]]:
    """The pairs and groups in a report."""
    groups = [group for split in findings["splits"] for group in split["groups"]]
    return [*groups, *(each for kind in ("homeless", "confused", "overlapping", "disputed") for each in findings[kind])]


def unit_ids_in(findings: dict[str, Any]) -> list[int]:
    examples = [pk for holder in with_examples(findings) for pk in holder["examples"]]
    return examples + [pk for pk, _words in findings["too_long"]]


def _mark_losses(findings: dict[str, Any], predictions: "Predictions", tree: Tree) -> None:
    """Note which of the proposed moves and merges would do worse than a random one, as their preview would say."""
    paths = _paths(predictions, tree)

    def is_loss(key: str, new_path: list[int]) -> bool:
        estimates = _estimates(predictions, paths, paths | {key: new_path})
        return sum(estimate.gain_in_points for estimate in estimates.values()) < 0

    for move in findings["misplaced"]:
        move["is_loss"] = is_loss(move["topic"], [*paths[move["better"]], tree.by_key[move["topic"]].id])
    for merge in (*findings["confused"], *findings["overlapping"], *findings["disputed"]):
        merge["is_loss"] = is_loss(merge["topic"], paths[merge["other"]])


def _estimates(predictions: "Predictions", before: Paths, after: Paths) -> "dict[int | None, Estimate]":
    from classifier.health.what_if import estimate

    deepest = max(len(path) for paths in (before, after) for path in paths.values())
    estimates = {}
    for depth in [*range(1, min(deepest, LEVELS_ESTIMATED + 1)), None]:
        old, new = (_grouping(predictions, paths, depth) for paths in (before, after))
        if (old != new)[predictions.filed].any():
            estimates[depth] = estimate(predictions, old, new)
    return estimates


def _predictions(index: Index) -> "Predictions | None":
    stored = HealthReport.objects.filter(index=index).values_list("trials", flat=True).first()
    if stored is None:
        return None
    from classifier.health.predictions import Predictions

    return Predictions.loads(bytes(stored))


def _paths(predictions: "Predictions", tree: Tree) -> Paths:
    """Where the topics of the last check stand in a later tree."""
    heirs = {key: tree.successor(tree.by_key[key]) if key in tree.by_key else None for key in predictions.keys}
    return {key: [t.id for t in [*tree.ancestors(heir), heir]] if heir else [] for key, heir in heirs.items()}


def _grouping(predictions: "Predictions", paths: Paths, depth: int | None) -> "Numbers":
    from classifier.health.predictions import NOWHERE

    return predictions.grouping(lambda key: paths[key][:depth][-1] if paths[key] else NOWHERE)


def _opinions(tree: Tree) -> dict[int, list[frozenset[str]]]:
    """What different people, or one person at different times, made of the same unit."""
    decisions = decisions_in_effect().filter(unit__index=tree.index, unit__live=True).exclude(is_secret())
    repeated = decisions.values("unit").annotate(count=Count("pk")).filter(count__gt=1).values("unit")
    opinions = defaultdict(list)
    for unit, topics in decisions.filter(unit__in=repeated).values_list("unit", "topics"):
        known = [pk for pk in topics if pk in tree.by_id]
        opinions[unit].append(frozenset(topic.key for topic in current_topics(tree, known) if tree.is_fileable(topic)))
    return opinions
