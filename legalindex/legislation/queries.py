from collections.abc import Collection, Mapping, Sequence

from django.db.models import Count, F, IntegerField, QuerySet, TextField
from django.db.models.functions import Cast, ExtractYear

from legalindex.formats.parsed import CATALOGUE, Link, ParsedCode, Provision
from legalindex.hints import listed
from legalindex.legislation.models import Chapter, Code, Placement

# What a list of codes can be narrowed by, each as text.
FILTERS: dict[str, F | Cast] = {
    "jurisdiction": F("jurisdiction"),
    "type": F("act_type"),
    "authority": F("authority"),
    "year": Cast(Cast(ExtractYear("act_date"), IntegerField()), TextField()),
}


def placements_in(edition_id: int | None) -> QuerySet[Placement]:
    """An edition's provisions in reading order, with their text and chapters."""
    return Placement.objects.filter(edition=edition_id).select_related("wording", "chapter").order_by("position")


def provision_at(placement: Placement) -> Provision:
    wording = placement.wording
    links = tuple(Link(*link) for link in wording.links)
    path = tuple(placement.path)
    return Provision(
        placement.key,
        placement.number,
        wording.heading,
        wording.text,
        path,
        placement.kind,
        links=links,
        status=placement.status,
    )


def as_parsed(code: Code) -> ParsedCode:
    """The edition in force, in the form that the writers of files take."""
    title = code.edition.title if code.edition else code.title
    catalogue = {name: str(value) for name in CATALOGUE if (value := getattr(code, name))}
    if code.title == title:
        del catalogue["title"]
    return ParsedCode(
        key=code.key,
        title=title,
        catalogue=catalogue,
        provisions=[provision_at(placement) for placement in placements_in(code.edition_id)],
        language=code.language,
        aliases=tuple(code.aliases),
        jurisdiction=code.jurisdiction,
        date=code.edition.day if code.edition else None,
        repealed_on=code.repealed_on,
        partial=bool(code.edition and code.edition.partial),
        recognised=bool(code.edition and code.edition.recognised),
    )


def codes_with_ids(ids: Collection[int]) -> QuerySet[Code]:
    return Code.objects.filter(pk__in=listed(ids))


def codes_with_article_counts(ids: Sequence[int]) -> list[tuple[Code, int]]:
    """Each code with the number of articles in its edition in force, in the order of `ids`."""
    codes = Code.objects.select_related("edition").in_bulk(ids)
    articles = Placement.objects.filter(edition__in=[code.edition_id for code in codes.values()], kind="article")
    counts = dict(articles.values_list("edition").annotate(Count("pk")))
    return [(codes[pk], counts.get(codes[pk].edition_id, 0)) for pk in ids if pk in codes]


def with_record(codes: QuerySet[Code], chosen: Mapping[str, object]) -> QuerySet[Code]:
    """Those whose catalogue record has the values chosen for any of `FILTERS`."""
    for name, column in FILTERS.items():
        if value := chosen.get(name):
            codes = codes.alias(**{f"_{name}": column}).filter(**{f"_{name}": str(value)})
    return codes


def values_in_records(codes: QuerySet[Code], name: str) -> list[str]:
    """What can be chosen for one of `FILTERS`."""
    return sorted(filter(None, codes.order_by().values_list(FILTERS[name], flat=True).distinct()))


def jurisdictions_of(codes: QuerySet[Code]) -> list[str]:
    return values_in_records(codes, "jurisdiction")


def placements_by_id(ids: Collection[int]) -> dict[int, Placement]:
    return Placement.objects.select_related("code", "wording", "chapter").in_bulk(ids)


def chapters_in(edition_id: int | None) -> QuerySet[Chapter]:
    return Chapter.objects.filter(edition=edition_id)


def neighbouring_article_ids(placement: Placement) -> list[int]:
    """The articles just before and after this one in its edition."""
    around = placements_in(placement.edition_id).filter(position__in=[placement.position - 1, placement.position + 1])
    return list(around.values_list("article", flat=True))


def placements_in_force(among: QuerySet[Code]) -> QuerySet[Placement]:
    return Placement.objects.filter(current=True, code__in=among).select_related("code", "wording")
