import hashlib
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType


def is_held_out(key: str) -> bool:
    """About a third of the acts and rulings, which were not read while the grammars were written."""
    return hashlib.sha256(key.encode()).digest()[0] % 3 == 0


def parts(records: list[dict]) -> dict[str, list[dict]]:
    return {
        "read": [record for record in records if not is_held_out(record["id"])],
        "held out": [record for record in records if is_held_out(record["id"])],
        "all": records,
    }


def scorer(shared: Path) -> ModuleType:
    """The data folder's own `score.py`."""
    sys.path.insert(0, str(shared / "tools"))
    return import_module("score")
