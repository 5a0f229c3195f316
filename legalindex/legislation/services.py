"""Storing editions, and keeping the right one in force. All of it runs in the caller's transaction."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from legalindex.bulk import in_batches, insert_rows
from legalindex.legislation.changes import record_changes
from legalindex.legislation.models import Article, Chapter, Code, Edition, Import, Placement, Wording
from legalindex.legislation.planning import Plan, same_wording

_LIBRARY_LOCK = 0x4C49_0001


def lock_library() -> None:
    """Keeps imports, reversals and changes of edition apart until the commit. On SQLite the transaction does that."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LIBRARY_LOCK])


def store_editions(plans: Sequence[Plan], source: Import) -> list[Edition]:
    """The edition of each plan, new or known. No two plans are of one code. Call `bring_into_force` next."""
    unknown = [plan for plan in plans if plan.code is None]
    created = Code.objects.bulk_create(Code(key=p.parsed.key, title=p.parsed.title, **_details(p)) for p in unknown)
    codes = {code.key: code for code in created}
    for plan in plans:
        if plan.code:
            codes[plan.parsed.key] = plan.code
            _update_details(plan.code, plan, source)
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
            digest=plan.digest,
            source=source,
        )
        for plan in new
    )
    _place_provisions(new, editions)
    stored = iter(editions)
    return [plan.known or next(stored) for plan in plans]


def bring_into_force(code_ids: Collection[int]) -> None:
    """Make today's edition the current one; a code that is not yet in force shows its first."""
    today = timezone.localdate()
    for batch in in_batches(code_ids):
        editions = defaultdict(list)
        for edition in Edition.objects.filter(code__in=batch).order_by("in_force_from", "pk"):
            editions[edition.code_id].append(edition)
        codes = list(Code.objects.filter(pk__in=batch))
        for code in codes:
            own = editions[code.pk]
            begun = max(own[0].in_force_from, today)
            code.edition = edition = [each for each in own if each.in_force_from <= begun][-1]
            code.title = edition.title
            code.repealed = code.repealed_on is not None and code.repealed_on <= today
            days = [*(each.in_force_from for each in own), code.repealed_on]
            code.changes_on = min((day for day in days if day and day > today), default=None)
        fields = ["edition", "title", "repealed", "changes_on"]
        Code.objects.bulk_create(codes, update_conflicts=True, unique_fields=["id"], update_fields=fields)
        in_force = [code.edition_id for code in codes]
        Placement.objects.filter(code__in=batch, current=True).exclude(edition__in=in_force).update(current=False)
        Placement.objects.filter(edition__in=in_force, current=False).update(current=True)
        record_changes(batch)


def _details(plan: Plan) -> dict[str, object]:
    parsed, code = plan.parsed, plan.code or Code()
    return {
        "language": code.language or parsed.language,
        "jurisdiction": parsed.jurisdiction or code.jurisdiction,
        "aliases": list(dict.fromkeys([*code.aliases, *parsed.aliases])),
        "repealed_on": parsed.repealed_on or code.repealed_on,
    }


def _update_details(code: Code, plan: Plan, source: Import) -> None:
    if changes := {name: value for name, value in _details(plan).items() if value != getattr(code, name)}:
        before = source.overwritten.setdefault("codes", {}).setdefault(str(code.pk), {})
        for name in changes:
            before.setdefault(
                name, code.repealed_on and str(code.repealed_on) if name == "repealed_on" else getattr(code, name)
            )
        Code.objects.filter(pk=code.pk).update(**changes)


def restore_details(source: Import) -> None:
    """Put back what an import overwrote. What a later one has overwritten again is put back when that is reversed."""
    later = list(_overwriting_imports().filter(pk__gt=source.pk))
    for code_id, before in source.overwritten.get("codes", {}).items():
        for name, value in before.items():
            if heir := next((each for each in later if name in each.overwritten["codes"].get(code_id, ())), None):
                heir.overwritten["codes"][code_id][name] = value
                heir.save(update_fields=["overwritten"])
            else:
                Code.objects.filter(pk=code_id).update(**{name: value})


def keep_detail(code: Code, name: str) -> None:
    """An admin has set this by hand, so no reversal of an earlier import may change it."""
    for source in _overwriting_imports():
        if name in (before := source.overwritten["codes"].get(str(code.pk), {})):
            del before[name]
            source.save(update_fields=["overwritten"])


def _overwriting_imports() -> QuerySet[Import]:
    return Import.objects.filter(reversed_at=None, overwritten__has_key="codes").only("overwritten").order_by("pk")


def _place_provisions(plans: list[Plan], editions: list[Edition]) -> None:
    rows = [
        (plan, edition, at, provision, plan.earlier.get(at))
        for plan, edition in zip(plans, editions, strict=True)
        for at, provision in enumerate(plan.parsed.provisions)
    ]
    fresh = iter(insert_rows(Article, ["code"], ([edition.code_id] for _, edition, _, _, was in rows if not was)))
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
