"""All the findings on one tree."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from classifier.corpus import CannotTrain, Progress, Topic, Unit
from classifier.health import groups, lengths, pairs, placement
from classifier.health.catch_alls import CatchAll, catch_alls
from classifier.health.predictions import Predictions
from classifier.health.study import Study, Texts, thinned
from classifier.matrices import Scores, one_blas_thread

FEWEST_UNITS = 20
# The solve is cubic in the units, so a larger index is judged by an even sample.
MOST_UNITS = 6000
MOST_FINDINGS = 20
# The sample that says how common each word is.
BACKGROUND_UNITS = 1500
# A finding with this score explains the other findings on its topics, which are then left out.
CERTAIN = 0.65


@dataclass(frozen=True)
class Findings:
    """Each list has its strongest finding first."""

    filed: int
    studied: int
    levels: list[placement.Level]
    catch_alls: list[CatchAll]
    confused: list[pairs.Pair]
    overlapping: list[pairs.Pair]
    disputed: list[pairs.Pair]
    misplaced: list[placement.Misplaced]
    splits: list[groups.Split]
    homeless: list[groups.Group]
    bands: list[lengths.Band]
    too_long_from: int | None
    too_long_count: int
    # Unit ids with their number of words, longest first.
    too_long: list[tuple[int, int]]


@one_blas_thread()
def examine(
    units: Mapping[int, Unit],
    topics: Sequence[Topic],
    *,
    opinions: Mapping[int, Sequence[frozenset[str]]],
    progress: Progress = lambda share: None,
) -> tuple[Findings, Predictions]:
    """`units` is by id, in reading order. Each topic comes after its parent. For `opinions`, see `pairs.disputed`."""
    keys = {topic.key for topic in topics}
    filed = [pk for pk, unit in units.items() if unit.topics and not keys.isdisjoint(unit.topics)]
    counts = Counter(key for pk in filed for key in units[pk].topics or ())
    if len(filed) < FEWEST_UNITS or len(counts) < 2:
        raise CannotTrain(f"The check needs at least {FEWEST_UNITS} filed articles, under two topics or more.")
    sample = _sample(filed, MOST_UNITS)
    examples = [units[pk] for pk in sample]
    study = Study(sample, examples, topics, Texts.read(examples))
    progress(0.5)
    affinity = placement.affinities(study)
    broad = catch_alls(study, affinity)
    confused = pairs.confused(study)
    progress(0.7)
    namer = groups.Namer([units[pk] for pk in _sample(filed, BACKGROUND_UNITS)])
    splits = groups.splits(study, namer)
    progress(0.85)
    unfiled = [
        *_sample([pk for pk, unit in units.items() if unit.topics == frozenset()], groups.MOST_MISFITS),
        *_sample([pk for pk, unit in units.items() if unit.topics is None], MOST_UNITS),
    ]
    bands = lengths.bands(study)
    limit = lengths.too_long_from(bands)
    long = [(pk, words) for pk, unit in units.items() if limit and (words := len(unit.text.split())) >= limit]
    findings = Findings(
        filed=len(filed),
        studied=len(sample),
        levels=placement.levels(study),
        catch_alls=broad,
        confused=confused[:MOST_FINDINGS],
        overlapping=pairs.overlapping(study)[:MOST_FINDINGS],
        disputed=pairs.disputed(opinions, counts)[:MOST_FINDINGS],
        misplaced=unexplained(study, affinity, broad, confused)[:MOST_FINDINGS],
        splits=splits,
        homeless=groups.homeless(study, namer, unfiled, [units[pk] for pk in unfiled]),
        bands=bands,
        too_long_from=limit,
        too_long_count=len(long),
        too_long=sorted(long, key=lambda each: -each[1])[:MOST_FINDINGS],
    )
    return findings, study.predictions


def unexplained(
    study: Study, affinity: Scores, broad: Sequence[CatchAll], confused: Sequence[pairs.Pair]
) -> list[placement.Misplaced]:
    """Misplaced leaves, but not those of a plain catch-all, nor one that only resembles its own duplicate."""
    plain = [study.keys.index(found.topic) for found in broad if found.score >= CERTAIN]
    doubles = [{pair.topic, pair.other} for pair in confused if pair.score >= CERTAIN]
    found = placement.misplaced(study, affinity, plain)
    return [leaf for leaf in found if not any({leaf.topic, other} in doubles for other in leaf.like)]


def _sample(ids: list[int], most: int) -> list[int]:
    return thinned(np.array(ids, np.intp), most).tolist()
