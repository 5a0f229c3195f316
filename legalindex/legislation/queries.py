from django.db.models import QuerySet

from legalindex.formats.parsed import ParsedCode, Provision
from legalindex.legislation.models import Code, Placement


def placements_in(edition_id: int | None) -> QuerySet[Placement]:
    """An edition's provisions in reading order, with their text and chapters."""
    return Placement.objects.filter(edition=edition_id).select_related("wording", "chapter").order_by("position")


def as_parsed(code: Code) -> ParsedCode:
    """The edition in force, in the form that the writers of files take."""
    provisions = [
        Provision(p.key, p.number, p.wording.heading, p.wording.text, tuple(p.path), p.kind)
        for p in placements_in(code.edition_id)
    ]
    date = code.edition.in_force_from if code.edition and code.edition.dated else None
    return ParsedCode(code.key, code.title, provisions, code.language, tuple(code.aliases), code.jurisdiction, date)
