"""The methods by name. `choices.METHODS` lists the same names for callers that must not import NumPy."""

from classifier.blend.training import fit_blend
from classifier.calibration import calibrated
from classifier.ranking import Method
from classifier.scorers.amdl import AmdlScorer
from classifier.scorers.baselines import DecisionTreeScorer, MajorityScorer, NaiveBayesScorer
from classifier.scorers.compression_neighbours import BcnScorer, NcdScorer
from classifier.scorers.svm import SvmScorer, TopDownScorer
from classifier.scorers.unscored import completed

BY_NAME: dict[str, Method] = {
    "blend": fit_blend,
    "svm": calibrated(completed(SvmScorer.fit)),
    "svm-top-down": calibrated(completed(TopDownScorer.fit)),
    "naive-bayes": calibrated(completed(NaiveBayesScorer.fit)),
    "decision-tree": calibrated(DecisionTreeScorer.fit),
    "majority": calibrated(MajorityScorer.fit),
    "amdl": calibrated(completed(AmdlScorer.fit)),
    "bcn": calibrated(completed(BcnScorer.fit)),
    "ncd": calibrated(completed(NcdScorer.fit)),
}
