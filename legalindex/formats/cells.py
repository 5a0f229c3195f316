"""How text and lists are written into a spreadsheet's cells, and read back unchanged."""

import json
import re
from collections.abc import Sequence

from legalindex.formats.unpacking import storable

_FORMULA = re.compile(r"'*\s*[=+\-@]")


def guarded(text: str) -> str:
    """Behind an apostrophe, a spreadsheet does not run a cell as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def joined(values: Sequence[str]) -> str:
    """With bars between them, or as a JSON list where a value holds a separator itself."""
    if any(re.search(r"[|;\n]|^\[", value) for value in values):
        return json.dumps(list(values), ensure_ascii=False)
    return " | ".join(values)


def listed(cell: str) -> list[str]:
    if cell.startswith('["'):
        try:
            return [storable(str(value)) for value in json.loads(cell)]
        except (ValueError, RecursionError):
            pass
    return list(dict.fromkeys(filter(None, (value.strip() for value in re.split(r"[|;\n]", cell)))))
