"""What a unit says today, and what it said when it was decided."""

from legalindex.indexing.models import Decision, Unit
from legalindex.legislation.paragraphs import paragraphs_of
from legalindex.legislation.queries import placements_in


def text_of(unit: Unit) -> str:
    if unit.placement:
        return unit.placement.wording.text[unit.start : unit.end]
    return _whole_text(unit.code.edition_id)


def as_read(unit: Unit) -> dict[str, int | None]:
    """The fields in which a decision keeps the text that it was made on."""
    if unit.placement:
        return {"wording_id": unit.placement.wording_id, "start": unit.start, "end": unit.end}
    return {"edition_id": unit.code.edition_id}


def rewording(unit: Unit, decision: Decision | None) -> tuple[str, str] | None:
    """The unit's text at that decision and now, headings included. None if it reads the same."""
    if decision is None or all(getattr(decision, field) == value for field, value in as_read(unit).items()):
        return None
    if unit.placement is None:
        then, now = _whole_text(decision.edition_id), text_of(unit)
    elif decision.wording is None:
        return None
    elif unit.paragraph:
        then, now = decision.wording.text[decision.start : decision.end], text_of(unit)
        if without_label(then) == without_label(now):
            return None
    else:
        then, now = (f"{w.heading}\n{w.text}".strip() for w in (decision.wording, unit.placement.wording))
    return None if then.split() == now.split() else (then, now)


def without_label(paragraph: str) -> list[str]:
    """The form in which a renumbered paragraph equals its old self."""
    lines = paragraphs_of(paragraph)
    return paragraph[lines[0].body if lines else 0 :].split()


def _whole_text(edition_id: int | None) -> str:
    wordings = placements_in(edition_id).values_list("wording__heading", "wording__text")
    return "\n".join(line for wording in wordings for line in wording if line)
