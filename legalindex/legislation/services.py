import hashlib
import json
from collections.abc import Iterable

from django.utils import timezone

from legalindex.formats.parsed import ParsedCode, Provision
from legalindex.legislation.models import Article, Chapter, Code, Edition, Import, Placement, Wording
from legalindex.legislation.queries import placements_in


def add_edition(*, parsed: ParsedCode, source: Import) -> tuple[Edition, bool]:
    """Store a code as a new edition, unless the library has this very edition. True if it is new."""
    code, _ = Code.objects.select_for_update().get_or_create(key=parsed.key, defaults={"title": parsed.title})
    digest = _digest(parsed)
    for known in code.editions.filter(digest=digest):
        if parsed.date in (None, known.in_force_from):
            return known, False
    edition = Edition.objects.create(
        code=code,
        title=parsed.title,
        in_force_from=parsed.date or timezone.localdate(),
        dated=parsed.date is not None,
        digest=digest,
        source=source,
    )
    _place_provisions(edition, parsed.provisions)
    code.language = parsed.language or code.language
    code.jurisdiction = parsed.jurisdiction or code.jurisdiction
    code.aliases = list(dict.fromkeys([*code.aliases, *parsed.aliases]))
    bring_into_force(code=code)
    return edition, True


def bring_into_force(*, code: Code) -> None:
    """Make the edition of today the current one; a code that is not yet in force shows its first."""
    editions = list(code.editions.order_by("in_force_from", "pk"))
    begun = [edition for edition in editions if edition.in_force_from <= timezone.localdate()]
    code.edition = edition = begun[-1] if begun else editions[0]
    code.title = edition.title
    code.save()
    code.placements.filter(current=True).exclude(edition=edition).update(current=False)
    edition.placements.update(current=True)


def set_published(*, codes: Iterable[Code], published: bool) -> None:
    Code.objects.filter(pk__in=[code.pk for code in codes]).update(published=published)


def _digest(parsed: ParsedCode) -> str:
    content = [parsed.title, [[p.key, p.number, p.heading, p.path, p.kind, p.text] for p in parsed.provisions]]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _place_provisions(edition: Edition, provisions: list[Provision]) -> None:
    code = edition.code
    earlier = {placement.key: placement.wording for placement in placements_in(code.edition_id)}
    fresh = iter(Article.objects.bulk_create(Article(code_id=code.pk) for p in provisions if p.key not in earlier))
    wordings = []
    for provision in provisions:
        wording = earlier.get(provision.key)
        if wording is None or (wording.heading, wording.text) != (provision.heading, provision.text):
            wording = Wording(
                article_id=wording.article_id if wording else next(fresh).pk,
                heading=provision.heading,
                text=provision.text,
                links=[[link.start, link.end, link.address] for link in provision.links],
            )
        wordings.append(wording)
    Wording.objects.bulk_create(wording for wording in wordings if wording.pk is None)
    chapters = _add_chapters(edition, provisions)
    Placement.objects.bulk_create(
        Placement(
            code_id=code.pk,
            edition_id=edition.pk,
            chapter_id=chapter.pk if chapter else None,
            article_id=wording.article_id,
            wording_id=wording.pk,
            position=position,
            key=provision.key,
            number=provision.number,
            kind=provision.kind,
        )
        for position, (provision, wording, chapter) in enumerate(zip(provisions, wordings, chapters, strict=True))
    )


def _add_chapters(edition: Edition, provisions: list[Provision]) -> list[Chapter | None]:
    """Return each provision's innermost chapter. A title that comes back later starts a new chapter."""
    chapters: list[Chapter] = []
    innermost: list[Chapter | None] = []
    inside: list[Chapter] = []
    for provision in provisions:
        for depth, title in enumerate(provision.path):
            if depth >= len(inside) or inside[depth].title != title:
                parent = inside[depth - 1] if depth else None
                path = list(provision.path[: depth + 1])
                inside[depth:] = [Chapter(edition=edition, parent=parent, position=len(chapters), path=path)]
                chapters.append(inside[depth])
        del inside[len(provision.path) :]
        innermost.append(inside[-1] if inside else None)
    # Level by level, because a chapter needs its parent's id.
    for depth in sorted({len(chapter.path) for chapter in chapters}):
        Chapter.objects.bulk_create(chapter for chapter in chapters if len(chapter.path) == depth)
    return innermost
