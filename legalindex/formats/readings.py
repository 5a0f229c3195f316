"""What a preview keeps of how a file was read, as JSON: the self-check's doubts, and the lines to divide again."""

from typing import Any

from legalindex.formats.lines import Line
from legalindex.formats.parsed import Doubt, Link, Mark, ParsedCode, Source, SuspectLine


def stored_doubts(code: ParsedCode) -> list[dict[str, Any]]:
    return [{"message": doubt.message, "lines": [line._asdict() for line in doubt.lines]} for doubt in code.doubts]


def stored_reading(code: ParsedCode) -> dict[str, Any]:
    source = code.source and {"heads": code.source.heads, "lines": list(map(_stored_line, code.source.lines))}
    return {"misread": stored_doubts(code), "source": source}


def restore_reading(code: ParsedCode, stored: dict[str, Any]) -> None:
    code.doubts = [
        Doubt(doubt["message"], [SuspectLine(**line) for line in doubt["lines"]]) for doubt in stored.get("misread", ())
    ]
    if source := stored.get("source"):
        code.source = Source([_restored_line(*line) for line in source["lines"]], list(source["heads"]))


def _stored_line(line: Line) -> list[Any]:
    links = [[link.start, link.end, link.address] for link in line.links]
    return [line.text, links, line.mark and list(line.mark), line.role, line.level, line.prominent, line.continues]


def _restored_line(text: str, links: list[list[Any]], mark: list[Any] | None, *looks: Any) -> Line:
    line = Line(text, tuple(Link(*link) for link in links), *looks)
    line.mark = Mark(*mark) if mark else None
    return line
