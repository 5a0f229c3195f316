"""Whether similar topics share a branch: misplaced leaves, and filing top-down against filing flat."""

from dataclasses import dataclass

import numpy as np

from classifier.examples import describe
from classifier.health.outline import TOP
from classifier.health.study import Study
from classifier.matrices import Rows, Scores, best_columns, pick, products

# A branch is as close to a topic as its nearest few leaves are, so a broad branch is at no disadvantage.
NEAREST = 2
LEAST_PULL = 0.2
# With fewer filings than this under its siblings, a topic is unlike its branch only for want of evidence.
FEWEST_AT_HOME = 10
UNRELATED = -9.0
# Added to the closeness that a pull is divided by, so that a gap between two weak ties stays small.
CLOSENESS_SMOOTHING = 0.3
# A topic with this many units counts half, since one with few may look like anything.
COUNT_SMOOTHING = 4


@dataclass(frozen=True)
class Misplaced:
    topic: str
    parent: str
    better: str
    # The topics of the better branch that are most like it.
    like: list[str]
    # The better branch's share of its closeness to the two.
    pull: float
    score: float


@dataclass(frozen=True)
class Level:
    depth: int
    topics: int
    flat: float
    top_down: float


def affinities(study: Study) -> Scores:
    """Between topics with filings: their units' words, their own words, and how often they follow each other."""
    own = study.texts.vocabulary.read(describe(study.outline.topics, [])).vectors
    codes, affinity = study.texts.codes, study.topic_similarity + products(own, own)
    weights = 1 / np.sqrt(2 * study.counts.clip(1))
    for gap in (1, 2):
        rows = np.flatnonzero(codes[gap:] == codes[:-gap])
        following = study.truth[rows].T @ study.truth[rows + gap]
        affinity += (following + following.T).toarray() * weights * weights[:, None]
    affinity[:, study.counts == 0] = UNRELATED
    np.fill_diagonal(affinity, UNRELATED)
    return affinity


def closeness(affinity: Scores, leaves: Rows) -> np.ndarray:
    """Each topic's closeness to a set of leaves; NaN where the set has no other leaf."""
    near = pick(affinity[:, leaves], best_columns(affinity[:, leaves], NEAREST))
    others = (near > UNRELATED).sum(axis=1)
    return np.where(others, (near * (near > UNRELATED)).sum(axis=1) / others.clip(1), np.nan)


def misplaced(study: Study, affinity: Scores, catch_alls: list[int]) -> list[Misplaced]:
    """All leaves of a catch-all are misplaced, and have their own finding. Nor is it a place to move to."""
    outline, keys = study.outline, study.keys
    in_catch_all = outline.within[:, catch_alls].sum(axis=1) > 0
    placed = (study.counts > 0) & ~outline.is_branch & (outline.parents != TOP) & ~in_catch_all
    homes = np.unique(outline.parents[placed])
    if len(homes) < 2:
        return []
    members = [np.flatnonzero(placed & (outline.parents == home)) for home in homes]
    near = np.column_stack([closeness(affinity, leaves) for leaves in members])
    found = []
    for topic in np.flatnonzero(placed):
        own = int(np.searchsorted(homes, parent := outline.parents[topic]))
        here, near[topic, own] = near[topic, own], -np.inf
        better = int(near[topic].argmax())
        there, count = near[topic, better], study.counts[topic]
        if study.counts[members[own]].sum() - count < FEWEST_AT_HOME:
            continue
        evidence = count / (count + COUNT_SMOOTHING)
        score = evidence * (there - here) / (max(there, 0) + CLOSENESS_SMOOTHING)
        # A topic that is dissimilar to both branches stays where it is.
        if score >= LEAST_PULL and there > 0:
            like = members[better][np.argsort(-affinity[topic, members[better]])[:NEAREST]]
            pull = float(there / (there + max(here, 0)))
            names = [keys[at] for at in like]
            found.append(Misplaced(keys[topic], keys[parent], keys[homes[better]], names, pull, float(score)))
    return sorted(found, key=lambda finding: -finding.score)


def levels(study: Study) -> list[Level]:
    """Top-down takes the best top branch, then its best subtopic, and so on. It does well only in a consistent tree."""
    outline, predictions = study.outline, study.predictions
    chosen = np.full(len(study.units), TOP)
    found = []
    for depth in range(1, outline.depths.max() + 1):
        for branch in np.unique(chosen):
            if (children := np.flatnonzero(outline.parents == branch)).size:
                rows = np.flatnonzero(chosen == branch)
                chosen[rows] = children[study.scores[np.ix_(rows, children)].argmax(axis=1)]
        grouping = outline.at_depth(depth)
        top_down = float(study.under[np.arange(len(chosen)), chosen].mean())
        found.append(Level(depth, len(predictions.sizes(grouping)), predictions.accuracy(grouping), top_down))
    return found
