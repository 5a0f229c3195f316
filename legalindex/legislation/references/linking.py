"""Keeps references true to the library. The result does not depend on the order in which acts arrived."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import F, Q

from legalindex.bulk import in_batches, insert_rows
from legalindex.citations.addresses import official_address
from legalindex.citations.cited import UNNAMED, Act, Citation
from legalindex.citations.find import find_in_act
from legalindex.citations.marked import place_of, with_publishers_links
from legalindex.citations.numbers import number_key
from legalindex.citations.resolve import Contents, Home, act_key, formal_key, home_of, title_key
from legalindex.formats.parsed import Provision
from legalindex.legislation.models import Chapter, Code, Edition, LinkCorrection, LinkedEdition, Placement, Reference
from legalindex.legislation.references.library import HOME_FIELDS, Library
from legalindex.legislation.references.names import rename_codes
from legalindex.legislation.references.standing import find_articles_again, marked_by

# The citations in each provision, by the edition's id and the language in which they were looked for.
Prepared = Mapping[tuple[int, str], list[list[Citation]]]
FOUND, RANGE, PUBLISHER, EXPERT = Reference.Origin.values
_EDITIONS_AT_ONCE = 20


class _Row(NamedTuple):
    wording: int
    start: int
    end: int
    origin: str
    citation: dict[str, Any]
    formal_key: str
    title_key: str
    act_key: str
    address: str
    target_code: int | None
    target_article: int | None
    target_number: str
    paragraph: str


@dataclass(slots=True)
class _Citing:
    """A code, with the contents of the edition that is being linked."""

    code: int
    home: Home
    contents: Contents


def link_codes(code_ids: Collection[int], prepared: Prepared | None = None) -> None:
    """Call it in the transaction that added, changed or deleted these codes.

    `prepared` spares the transaction the finding.
    """
    keys = rename_codes(code_ids)
    find_articles_again(code_ids)
    library = Library()
    _link_again(keys, library)
    for batch in in_batches(code_ids):
        due = Edition.objects.filter(Q(linked=None) | Q(code__edition=F("pk")), code__in=batch).select_related("code")
        # The edition in force comes last, since it has the last word on a wording that it shares.
        editions = sorted(due, key=lambda edition: (edition.code_id, edition.pk == edition.code.edition_id, edition.pk))
        for some in in_batches(editions, _EDITIONS_AT_ONCE):
            _link_editions(some, library, prepared or {})
        LinkedEdition.objects.bulk_create([LinkedEdition(edition=each) for each in editions], ignore_conflicts=True)


def link_by_new_names(code: Code) -> None:
    _link_again(rename_codes([code.pk]), Library())


def link_article(code: Code, article_id: int) -> None:
    """Link every wording of one article again, those of earlier and coming editions too."""
    placements = Placement.objects.filter(article=article_id, edition__reversed=False).order_by("current", "edition")
    last_editions = dict(placements.values_list("wording", "edition"))
    editions = Edition.objects.filter(code=code, pk__in=last_editions.values()).select_related("code")
    _link_editions(list(editions), Library(), {}, only=article_id)


def _link_editions(editions: Sequence[Edition], library: Library, prepared: Prepared, only: int | None = None) -> None:
    chapters = Chapter.objects.filter(edition__in=editions).values_list("pk", "path")
    paths: dict[int | None, tuple[str, ...]] = {pk: tuple(path) for pk, path in chapters}
    placements = Placement.objects.filter(edition__in=editions).order_by("edition", "position")
    fields = ("edition", "wording", "article", "key", "number", "kind", "chapter")
    listed = placements.values_list(*fields, "wording__heading", "wording__text", "wording__links")
    placed = {edition: list(group) for edition, group in groupby(listed, key=lambda row: row[0])}
    corrections = _corrections([edition.code for edition in editions])
    cited: dict[int, tuple[_Citing, int, list[tuple[Citation, str]]]] = {}
    for edition in editions:
        code, rows = edition.code, placed.get(edition.pk, [])
        provisions = [
            Provision(key, number, heading, text, paths.get(chapter, ()), kind)
            for _, _, _, key, number, kind, chapter, heading, text, _ in rows
        ]
        found = prepared.get((edition.pk, code.language)) or find_in_act(
            provisions, language=code.language, title=edition.title
        )
        home = home_of(code.key, code.title, code.language, code.jurisdiction)
        citing = _Citing(code.pk, home, Contents((row[2], row[4], row[5]) for row in rows))
        for (_, wording, article, *_, text, links), citations in zip(rows, found, strict=True):
            if only and article != only:
                continue
            if links:
                citations = with_publishers_links(citations, links)
            marked = [(citation, PUBLISHER if citation.address else FOUND) for citation in citations]
            for correction in corrections.get(article, ()):
                marked = _corrected(marked, correction, text)
            cited[wording] = citing, article, marked
    _load(library, [(citation, citing.home) for citing, _, marked in cited.values() for citation, _ in marked])
    wanted = [
        row
        for wording, (citing, article, marked) in cited.items()
        for citation, origin in marked
        for row in _rows(wording, article, citation, origin, citing, library)
    ]
    stored = Reference.objects.filter(
        wording__in=(placements.filter(article=only) if only else placements).values("wording")
    )
    _store(stored.values_list("pk", *_Row._fields), wanted)


def _corrections(codes: Sequence[Code]) -> dict[int | None, list[LinkCorrection]]:
    """By article."""
    corrections = defaultdict(list)
    for each in LinkCorrection.objects.filter(code_key__in=[code.key for code in codes]).order_by("pk"):
        corrections[each.article_id].append(each)
    return corrections


def _corrected(marked: list[tuple[Citation, str]], correction: LinkCorrection, text: str) -> list[tuple[Citation, str]]:
    start = place_of(marked_by(correction), text, [citation for citation, _ in marked])
    if start is None:
        return marked
    end = start + len(correction.words)
    act = Act(identifier=correction.target_key[:300], label=correction.words) if correction.target_key else UNNAMED
    paragraph, _, below = correction.paragraph.partition("-")
    corrected = Citation(start, end, act, correction.target_number, paragraph, below=below, correction=correction.pk)
    kept = [(citation, origin) for citation, origin in marked if citation.end <= start or end <= citation.start]
    return [*kept, (corrected, EXPERT)]


def _link_again(keys: Collection[str], library: Library) -> None:
    """Resolve afresh the references that look for an act under these keys."""
    homes: dict[int, Home] = {}
    for batch in in_batches(keys):
        # The conditions repeat those of the partial indexes, without which SQLite would not use them.
        ids = {
            pk
            for key in ("formal_key", "title_key")
            for pk in Reference.objects.filter(~Q(**{key: ""}), **{f"{key}__in": batch}).values_list("pk", flat=True)
        }
        references = Reference.objects.order_by("pk").values_list("pk", *_Row._fields, "wording__article__code")
        stored = [row for some in in_batches(ids) for row in references.filter(pk__in=some)]
        for codes in in_batches({row[-1] for row in stored} - homes.keys()):
            homes |= {pk: home_of(*of) for pk, *of in Code.objects.filter(pk__in=codes).values_list("pk", *HOME_FIELDS)}
        cited = [
            (wording, Citation.from_json(start, end, parts), origin, code)
            for _, wording, start, end, origin, parts, *_, code in stored
            if origin != RANGE
        ]
        _load(library, [(citation, homes[code]) for _, citation, _, code in cited])
        none = Contents(())
        wanted = [
            row
            for wording, citation, origin, code in cited
            for row in _rows(wording, None, citation, origin, _Citing(code, homes[code], none), library)
        ]
        _store((row[:-1] for row in stored), wanted)


def _load(library: Library, cited: Sequence[tuple[Citation, Home]]) -> None:
    """Fetch at once all that resolving these citations will ask for."""
    library.load(citation.act for citation, _ in cited if citation.act)
    library.load_contents(library.code_of(c.act, home) for c, home in cited if c.act and (c.article or c.division))


def _rows(
    wording: int, article: int | None, citation: Citation, origin: str, citing: _Citing, library: Library
) -> Iterator[_Row]:
    act, keys, address = citation.act, ("", "", ""), ""
    code: int | None = citing.code
    if act:
        keys, address = _keys(act, citing.home), official_address(citation, citing.home.language)
        code = library.code_of(act, citing.home)
    target, number, inside = None, "", []
    if citation.correction:
        code, target = library.corrected_target(citation.correction)
        number = _number_now(library, code, target) if code and target else ""
    elif code and (citation.article or citation.division):
        contents = library.contents(code) if act else citing.contents
        if not citation.article:
            target = contents.annex(citation.division)
        elif found := contents.article(citation.article, article):
            target, number = found
            inside = contents.between(citation.since, citation.article) if citation.since else []
        elif contents.has(citation.article):
            code = None
        elif found := library.repealed(code).get(number_key(citation.article)):
            target, number = found
        elif act:
            # The act is certain, though the library's text of it lacks the article.
            number = citation.article
        else:
            code = None
    elif code and not act and citation.paragraph:
        target = article
    start, end, paragraph = citation.start, citation.end, citation.paragraph
    yield _Row(wording, start, end, origin, citation.as_json(), *keys, address, code, target, number, paragraph)
    for target, number in inside:
        yield _Row(wording, citation.since_start, end, RANGE, {}, *keys, "", code, target, number, "")


def _number_now(library: Library, code: int, article: int) -> str:
    """A repealed article keeps its last number, unless another has taken that."""
    contents = library.contents(code)
    former = (
        number for each, number in library.repealed(code).values() if each == article and not contents.has(number)
    )
    return contents.number_of(article) or next(former, "")


@lru_cache(maxsize=4096)
def _keys(act: Act, home: Home) -> tuple[str, str, str]:
    return formal_key(act), title_key(act), act_key(act, home)


def _store(stored: Iterable[tuple[Any, ...]], wanted: Iterable[_Row]) -> None:
    """Write only what differs. Each stored row starts with its id."""
    known = {(*row[1:5], *row[6:]): row for row in stored}
    stale, new = [], []
    for row in wanted:
        same = known.pop((*row[:4], *row[5:]), None) if known else None
        if same is None or same[5] != row.citation:
            new.append(row)
            stale += [same[0]] if same else []
    for batch in in_batches([*stale, *(row[0] for row in known.values())]):
        Reference.objects.filter(pk__in=batch).delete()
    insert_rows(Reference, _Row._fields, new)
