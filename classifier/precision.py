"""What a random audit says about a model's precision. Light to import: no NumPy here."""

from collections.abc import Sequence
from math import sqrt

# One-sided 90%, for claims about a precision; two-sided 95%, for an interval that is shown.
Z_CLAIM, Z_INTERVAL = 1.282, 1.96
# A topic that the model thinks more likely wrong than right is never filed, whatever a lucky sample says.
LOWEST_SCORE = 0.5
RECENT = 40


def wilson_interval(right: float, total: float, z: float = Z_INTERVAL) -> tuple[float, float]:
    """SciPy's takes only whole counts, not an effective sample size, and is too slow to import for a page."""
    if not total:
        return 0.0, 1.0
    centre = (right + z * z / 2) / (total + z * z)
    margin = z * sqrt(right * (total - right) / total + z * z / 4) / (total + z * z)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)


def supported_threshold(audited: Sequence[tuple[float, bool]], precision: float) -> float | None:
    """The lowest score from which suggestions keep this precision, or None if the audit supports none.

    `audited` has each suggestion's score and whether the expert chose its topic, the oldest first. The lower
    confidence bound must reach the precision. A long good record cannot hide a recent fall.

    The audit is tried at every score and after every check, so it is bound to be lucky now and then. The threshold is
    therefore never below the precision itself: the model too must give each suggestion that chance.
    """
    ranked = sorted((pair for pair in audited if pair[0] >= LOWEST_SCORE), key=lambda pair: (-pair[0], pair[1]))
    threshold, right = None, 0
    for total, (score, chosen) in enumerate(ranked, 1):
        right += chosen
        ends_tie = total == len(ranked) or ranked[total][0] < score
        if ends_tie and wilson_interval(right, total, Z_CLAIM)[0] >= precision:
            threshold = score
    if threshold is None:
        return None
    recent = [chosen for score, chosen in audited if score >= threshold][-RECENT:]
    return max(threshold, precision) if wilson_interval(sum(recent), len(recent))[1] >= precision else None
