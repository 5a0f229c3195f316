"""Storing editions, and keeping the right one in force. All of it runs in the caller's transaction."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from django.db import connection, transaction
from django.utils import timezone

from legalindex.bulk import in_batches, insert_rows
from legalindex.formats.parsed import ParsedCode
from legalindex.hints import listed
from legalindex.legislation.arriving import between_imports, refuse_during_import
from legalindex.legislation.changes import record_changes
from legalindex.legislation.details import DETAILS, derive_details, stated_in
from legalindex.legislation.models import Article, Chapter, Code, Edition, Import, Placement, Statement, Wording
from legalindex.legislation.planning import Plan, file_digest, same_wording

_LIBRARY_LOCK = 0x4C49_0001


@contextmanager
def changing_library() -> Iterator[None]:
    """A transaction that has the library to itself. It waits for its turn."""
    with ExitStack() as stack:
        with between_imports():
            stack.enter_context(transaction.atomic())
        lock_library()
        yield


def lock_library() -> None:
    """Keeps imports, reversals and changes of edition apart until the commit.

    On SQLite the transaction does that, except between the parts of a large import. There this refuses, since only
    `changing_library` can wait.
    """
    if connection.vendor == "sqlite":
        refuse_during_import()
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LIBRARY_LOCK])


def store_editions(plans: Sequence[Plan], source: Import) -> list[Edition]:
    """The edition of each plan, new or known. No two plans are of one code. Call `bring_into_force` next."""
    unknown = [plan for plan in plans if plan.code is None]
    created = Code.objects.bulk_create(
        Code(key=plan.parsed.key, title=plan.parsed.title, language=plan.parsed.language) for plan in unknown
    )
    codes = {code.key: code for code in created}
    for plan in plans:
        if plan.code:
            codes[plan.parsed.key] = plan.code
            if plan.parsed.language and not plan.code.language:
                Code.objects.filter(pk=plan.code.pk).update(language=plan.parsed.language)
    today = timezone.localdate()
    new = [plan for plan in plans if not plan.known]
    for plan in new:
        if plan.undated:
            Edition.objects.filter(pk__in=[edition.pk for edition in plan.undated]).update(in_force_from=plan.date)
    editions = Edition.objects.bulk_create(
        Edition(
            code=codes[plan.parsed.key],
            title=plan.parsed.title,
            in_force_from=plan.date,
            dated=plan.parsed.date is not None,
            partial=plan.parsed.partial,
            recognised=plan.parsed.recognised,
            published=plan.date <= today,
            embargoed=plan.date > today,
            digest=plan.digest,
            file_digest=_digest_if_corrected(plan.parsed),
            source=source,
        )
        for plan in new
    )
    _place_provisions(new, editions)
    fresh = iter(editions)
    stored = [plan.known or next(fresh) for plan in plans]
    Statement.objects.bulk_create(
        Statement(code_id=edition.code_id, edition=edition, source=source, values=stated_in(plan.parsed))
        for plan, edition in zip(plans, stored, strict=True)
    )
    return stored


def bring_into_force(code_ids: Collection[int]) -> None:
    """Make today's edition the current one, and derive what follows. A code not yet in force shows its first."""
    today = timezone.localdate()
    for batch in in_batches(code_ids):
        due = Edition.objects.filter(code__in=batch, embargoed=True, in_force_from__lte=today)
        due.update(embargoed=False, published=True)
        editions = defaultdict(list)
        for edition in Edition.objects.filter(code__in=batch).order_by("in_force_from", "pk"):
            editions[edition.code_id].append(edition)
        codes = list(Code.objects.filter(pk__in=batch))
        for code in codes:
            own = editions[code.pk]
            first = next((each for each in own if not each.embargoed), own[0])
            begun = [each for each in own if each.in_force_from <= max(first.in_force_from, today)]
            code.edition = [first, *(each for each in begun if not each.embargoed)][-1]
        derive_details(codes)
        for code in codes:
            code.repealed = code.repealed_on is not None and code.repealed_on <= today
            days = [*(each.in_force_from for each in editions[code.pk]), code.repealed_on]
            code.changes_on = min((day for day in days if day and day > today), default=None)
        fields = ["edition", "repealed", "changes_on", *DETAILS]
        Code.objects.bulk_create(codes, update_conflicts=True, unique_fields=["id"], update_fields=fields)
        in_force = [code.edition_id for code in codes]
        Placement.objects.filter(code__in=batch, current=True).exclude(edition__in=in_force).update(current=False)
        Placement.objects.filter(edition__in=in_force, current=False).update(current=True)
        record_changes(batch)


def release_undated_editions(code_ids: Collection[int]) -> None:
    """After a reversal. An undated edition that had made way for the reversed one returns to its import's day."""
    undated = Edition.objects.filter(code__in=listed(code_ids), dated=False).values("code")
    latest: dict[int, datetime.date] = {}
    for edition in Edition.objects.filter(code__in=undated).select_related("source").order_by("-in_force_from", "-pk"):
        day = min(timezone.localtime(edition.source.created_at).date(), latest.get(edition.code_id, datetime.date.max))
        if not (edition.dated or edition.applied_then) and day > edition.in_force_from:
            edition.in_force_from = day
            edition.save(update_fields=["in_force_from"])
        latest[edition.code_id] = edition.in_force_from


def _digest_if_corrected(parsed: ParsedCode) -> str:
    return parsed.file_digest if parsed.file_digest and parsed.file_digest != file_digest(parsed) else ""


def _place_provisions(plans: list[Plan], editions: list[Edition]) -> None:
    rows = [
        (plan, edition, at, provision, plan.earlier.get(at))
        for plan, edition in zip(plans, editions, strict=True)
        for at, provision in enumerate(plan.parsed.provisions)
    ]
    unmatched = ((edition.code_id, plan.doubts.get(at)) for plan, edition, at, _, was in rows if not was)
    new_articles = ((code_id, doubt and doubt.article_id) for code_id, doubt in unmatched)
    fresh = iter(insert_rows(Article, ["code", "may_continue"], new_articles))
    articles = [was.article_id if was else next(fresh) for *_, was in rows]
    kept = [was.wording_id if was and same_wording(provision, was) else None for *_, provision, was in rows]
    texts = (
        (article, p.heading, p.text, [[link.start, link.end, link.address] for link in p.links])
        for (*_, p, _), article, wording in zip(rows, articles, kept, strict=True)
        if not wording
    )
    written = iter(insert_rows(Wording, ["article", "heading", "text", "links"], texts))
    wordings = [wording or next(written) for wording in kept]
    chapters = _add_chapters(plans, editions)
    insert_rows(
        Placement,
        [
            "code",
            "edition",
            "position",
            "key",
            "number",
            "kind",
            "status",
            "repealed",
            "current",
            "article",
            "wording",
            "chapter",
        ],
        (
            (
                edition.code_id,
                edition.pk,
                at,
                p.key,
                p.number,
                p.kind,
                p.status,
                plan.is_repealed(at),
                not plan.code,
                *ids,
            )
            for (plan, edition, at, p, _), *ids in zip(rows, articles, wordings, chapters, strict=True)
        ),
    )


def _add_chapters(plans: list[Plan], editions: list[Edition]) -> list[int | None]:
    """The id of each provision's innermost chapter. A title that comes back later starts a new chapter."""
    # By depth: the edition, the position in it, the path and the parent's position.
    levels: defaultdict[int, list[tuple[int, int, tuple[str, ...], int]]] = defaultdict(list)
    innermost = []
    for plan, edition in zip(plans, editions, strict=True):
        inside: list[tuple[str, int]] = []
        count = 0
        for provision in plan.parsed.provisions:
            for depth, title in enumerate(provision.path):
                if depth >= len(inside) or inside[depth][0] != title:
                    parent = inside[depth - 1][1] if depth else -1
                    levels[depth].append((edition.pk, count, provision.path[: depth + 1], parent))
                    inside[depth:] = [(title, count)]
                    count += 1
            del inside[len(provision.path) :]
            innermost.append((edition.pk, inside[-1][1] if inside else -1))
    ids: dict[tuple[int, int], int] = {}
    # Level by level, because a chapter needs its parent's id.
    for _, chapters in sorted(levels.items()):
        rows = [(of, position, path, ids.get((of, parent))) for of, position, path, parent in chapters]
        stored = insert_rows(Chapter, ["edition", "position", "path", "parent"], rows)
        ids.update(zip((row[:2] for row in rows), stored, strict=True))
    return [ids.get(place) for place in innermost]
