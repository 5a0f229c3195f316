from django.db.models import QuerySet

from legalindex.formats.parsed import Link, ParsedCode, Provision
from legalindex.legislation.models import Code, Placement


def placements_in(edition_id: int | None) -> QuerySet[Placement]:
    """An edition's provisions in reading order, with their text and chapters."""
    return Placement.objects.filter(edition=edition_id).select_related("wording", "chapter").order_by("position")


def provision_at(placement: Placement) -> Provision:
    wording = placement.wording
    links = tuple(Link(*link) for link in wording.links)
    path = tuple(placement.path)
    return Provision(placement.key, placement.number, wording.heading, wording.text, path, placement.kind, links=links)


def as_parsed(code: Code) -> ParsedCode:
    """The edition in force, in the form that the writers of files take."""
    return ParsedCode(
        key=code.key,
        title=code.title,
        provisions=[provision_at(placement) for placement in placements_in(code.edition_id)],
        language=code.language,
        aliases=tuple(code.aliases),
        jurisdiction=code.jurisdiction,
        date=code.edition.in_force_from if code.edition and code.edition.dated else None,
        repealed_on=code.repealed_on,
        partial=bool(code.edition and code.edition.partial),
    )
