"""Branches and topics that hold a bit of everything."""

from dataclasses import dataclass, replace

import numpy as np

from classifier.health.placement import UNRELATED, closeness
from classifier.health.predictions import NOWHERE, Numbers
from classifier.health.study import Study, thinned
from classifier.health.what_if import peers
from classifier.matrices import Scores, best_columns, pick

NEIGHBOURS = 3
LEAST_SCORE = 0.5
MOST = 10
# Branches side by side often mirror each other, as two courts do, so a neighbour under the same top counts for less.
NEXT_DOOR = 0.7
# A branch with this many units, or with this many leaves, counts half, since a small one may look vague by chance.
UNITS_SMOOTHING, LEAVES_SMOOTHING = 20, 3
# A topic's cohesion is measured from this many units, and on a sample of at most this many.
FEWEST_COMPARED, MOST_COMPARED = 5, 150


@dataclass(frozen=True)
class CatchAll:
    topic: str
    depth: int
    units: int
    leaves: int
    # Leaves whose nearest topic is in another branch.
    strays: int
    # Of the first suggestions that are wrong at this depth, the share that it takes part in.
    share_of_errors: float
    accuracy: float
    accuracy_without: float
    accuracy_by_chance: float
    # For each of its subtopics, the branch outside it that the subtopic is closest to.
    homes: dict[str, str]
    score: float


def catch_alls(study: Study, affinity: Scores) -> list[CatchAll]:
    """A catch-all has leaves that are nearer to other branches than to each other, or units with nothing in common."""
    outline, filed = study.outline, study.counts > 0
    near = best_columns(affinity, NEIGHBOURS)
    known = pick(affinity, near) > UNRELATED
    sizes = study.under.sum(axis=0)
    vague = (study.counts * _vagueness(study)) @ outline.within / (study.counts @ outline.within)
    scores = vague * sizes / (sizes + UNITS_SMOOTHING)
    inside = outline.within.T.tocsr()
    tops, strays = outline.at_depth(1), np.zeros(len(sizes), int)
    for branch in np.flatnonzero(outline.is_branch):
        leaves = np.flatnonzero(filed & (inside[[branch]].toarray()[0] > 0))
        outside = ~np.isin(near[leaves], leaves) & known[leaves]
        strays[branch] = outside[:, 0].sum()
        # A small branch has too few leaves to supply all of a leaf's neighbours.
        possible = min(NEIGHBOURS, len(leaves) - 1)
        if possible:
            far = np.where(tops[near[leaves]] == tops[branch], NEXT_DOOR, 1)
            scattered = (outside * far)[:, :possible].mean() * len(leaves) / (len(leaves) + LEAVES_SMOOTHING)
            scores[branch] = max(scores[branch], scattered)
    chosen: list[int] = []
    for topic in np.argsort(-scores, kind="stable")[: (scores >= LEAST_SCORE).sum()].tolist():
        if len(chosen) < MOST and not any(o in outline.paths[topic] or topic in outline.paths[o] for o in chosen):
            chosen.append(topic)
    return [_describe(study, affinity, topic, int(strays[topic]), float(scores[topic])) for topic in chosen]


def _vagueness(study: Study) -> np.ndarray:
    """From 0, where a topic's units are at least half as alike as is usual, to 1, where they are as any others."""
    cohesion = np.full(len(study.keys), np.nan)
    for topic in np.flatnonzero(study.counts >= FEWEST_COMPARED):
        similarity = study.texts.between(thinned(study.rows_of(topic), MOST_COMPARED))
        if similarity.counted.any():
            cohesion[topic] = similarity.products[similarity.counted].mean()
    if np.isnan(cohesion).all():
        return np.zeros(len(cohesion))
    return np.nan_to_num(1 - 2 * cohesion / max(np.nanmedian(cohesion), 1e-6)).clip(0, 1)


def _describe(study: Study, affinity: Scores, topic: int, strays: int, score: float) -> CatchAll:
    outline, predictions = study.outline, study.predictions
    grouping = outline.at_depth(depth := int(outline.depths[topic]))
    wrong = ~predictions.right(grouping)
    held = study.under[:, [topic]].toarray().ravel() > 0
    others = peers(predictions.sizes(grouping), topic) or [topic]
    return CatchAll(
        topic=study.keys[topic],
        depth=depth,
        units=int(held.sum()),
        leaves=int(((grouping == topic) & (study.counts > 0)).sum()),
        strays=strays,
        share_of_errors=float((wrong & (held | (grouping[predictions.first] == topic))).sum() / max(wrong.sum(), 1)),
        accuracy=predictions.accuracy(grouping),
        accuracy_without=_accuracy_without(study, grouping, topic),
        accuracy_by_chance=float(np.mean([_accuracy_without(study, grouping, other) for other in others])),
        homes=_homes(study, affinity, topic, grouping),
        score=score,
    )


def _accuracy_without(study: Study, grouping: Numbers, removed: int) -> float:
    """On the units filed elsewhere, each with its best suggestion outside the removed class."""
    place = (grouping[study.suggested] != removed).argmax(axis=1)
    predictions = replace(study.predictions, first=pick(study.suggested, place[:, None])[:, 0])
    return predictions.accuracy(np.where(grouping == removed, NOWHERE, grouping))


def _homes(study: Study, affinity: Scores, branch: int, grouping: Numbers) -> dict[str, str]:
    """A leaf goes beside the leaves that it is closest to; a subbranch goes to a branch at this one's depth."""
    outline, filed = study.outline, study.counts > 0
    children = np.flatnonzero(outline.parents == branch)
    owner = outline.at_depth(outline.depths[branch] + 1)
    homes = {}
    for classes, moving in ((outline.parents, ~outline.is_branch), (grouping, outline.is_branch)):
        outside = filed & (grouping != branch) & (classes >= 0) & outline.is_branch[classes]
        options = np.unique(classes[outside])
        if options.size and moving[children].any():
            near = np.column_stack([closeness(affinity, np.flatnonzero(outside & (classes == o))) for o in options])
            for child in children[moving[children]]:
                best = near[filed & (owner == child)].mean(axis=0).argmax()
                homes[study.keys[child]] = study.keys[options[best]]
    return homes
