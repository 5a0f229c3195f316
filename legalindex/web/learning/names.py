"""The classifier's choices in a lawyer's words."""

from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

METHOD_NAMES = {
    "blend": _("Blend of methods"),
    "svm": _("Word weights (SVM)"),
    "svm-top-down": _("Word weights, down the tree (SVM)"),
    "naive-bayes": _("Word frequencies (naive Bayes)"),
    "decision-tree": _("Yes-or-no questions (decision tree)"),
    "majority": _("Always the commonest topics"),
    "amdl": _("Compression, by topic (AMDL)"),
    "bcn": _("Compression, nearest text (BCN)"),
    "ncd": _("Compression, vote of ten texts (NCD)"),
}
COMPRESSOR_NAMES = {"zstd": _("zstd, which is faster and looks further back"), "gzip": _("gzip, as in the 2013 paper")}
BALANCE_NAMES = {
    "none": _("Use all the text of each topic"),
    "truncate": _("Cut large topics short"),
    "sample": _("Take samples from large topics"),
}
REFERENCE_NAMES = {
    "text-incoming": _("With the text of articles that cite it"),
    "text-outgoing": _("With the text of articles that it cites"),
    "text-both": _("With the text of citing and cited articles"),
    "topics-incoming": _("With the topics of articles that cite it"),
    "topics-outgoing": _("With the topics of articles that it cites"),
    "topics-both": _("With the topics of citing and cited articles"),
}
STRATEGY_NAMES = {
    "informative": _("Most informative first"),
    "confident": _("Most confident first"),
    "reading": _("Reading order"),
    "random": _("At random"),
}


def variant_name(trial: dict[str, Any]) -> str:
    """How a trial departs from the plain use of its method."""
    notes = [
        "" if trial["by_code"] else gettext("Held back at random"),
        "" if trial["titles"] else gettext("Without titles"),
        str(REFERENCE_NAMES.get(trial["references"], "")),
    ]
    return " · ".join(filter(None, notes))
