"""The methods and their settings by name. Light to import: no NumPy here."""

from dataclasses import dataclass

METHODS = ("blend", "svm", "svm-top-down", "naive-bayes", "decision-tree", "majority", "amdl", "bcn", "ncd")
COMPRESSORS = ("zstd", "gzip")
BALANCES = ("none", "truncate", "sample")
# The orders of the queue that a simulation can replay.
STRATEGIES = ("informative", "confident", "reading", "random")
FOLDS = 5
# Raise this whenever a `Stored` class or a feature changes. Sites then retrain as they upgrade.
MODEL_FORMAT = 9
# A suggestion comes ticked from this probability. A right tick saves a key, and a wrong one costs a key or gets filed.
TICKED_FROM = 0.5
LARGEST_SEED = 2**31 - 1
# What a unit borrows from its neighbours, and whether those are the units that cite it or that it cites.
REFERENCE_USES = ("text-incoming", "text-outgoing", "text-both", "topics-incoming", "topics-outgoing", "topics-both")


@dataclass(frozen=True)
class Compression:
    """How `amdl`, `bcn` and `ncd` work. Other methods ignore it."""

    compressor: str = "zstd"
    # Compress whole texts against every example, by the letter of the 2013 paper.
    exact: bool = False
    # How `amdl` gives each topic the same amount of text.
    balance: str = "none"


@dataclass(frozen=True)
class Trial:
    """One cross-validation."""

    method: str = "blend"
    by_code: bool = True
    titles: bool = True
    # One of `REFERENCE_USES`, or empty.
    references: str = ""
