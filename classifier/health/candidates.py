"""Units that may belong under a topic that they are not filed under."""

from collections.abc import Mapping

import numpy as np

from classifier.corpus import Topic, Unit
from classifier.examples import describe
from classifier.features import Vocabulary
from classifier.health.study import SUBJECT_FIELDS

MOST = 50
# A unit is listed only if it scores this share of the best one's score.
LEAST_SHARE = 0.25


def candidates(units: Mapping[int, Unit], topic: Topic) -> list[int]:
    """Ids, best first, by similarity to the topic's own words and to the units that it already has."""
    vectors = Vocabulary.fit([*units.values(), *describe([topic], [])])[1].joined(SUBJECT_FIELDS)
    texts, query = vectors[:-1], vectors[-1:].toarray()[0]
    members = np.array([topic.key in (unit.topics or ()) for unit in units.values()], bool)
    if members.any():
        centre = texts[members].sum(axis=0)
        query += centre / max(np.linalg.norm(centre), 1e-9)
    scores = np.where(members, 0, texts @ query)
    ids = list(units)
    return [ids[row] for row in np.argsort(-scores, kind="stable")[:MOST] if scores[row] > LEAST_SHARE * scores.max()]
