"""The methods by name. `corpus.METHODS` lists the same names for callers that must not import NumPy."""

from classifier.blend.method import fit_blend
from classifier.calibration import calibrated
from classifier.ranking import Method
from classifier.scorers.bcn import BcnScorer
from classifier.scorers.svm import SvmScorer

BY_NAME: dict[str, Method] = {
    "blend": fit_blend,
    "svm": calibrated(SvmScorer.fit),
    "bcn": calibrated(BcnScorer.fit),
}
