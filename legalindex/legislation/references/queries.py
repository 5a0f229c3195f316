"""Reading references. `among` is always the codes that the viewer may see: any other counts as not in the library."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, F, FilteredRelation, Min, OuterRef, Q, QuerySet
from django.db.models.functions import Substr

from legalindex.citations.addresses import official_address
from legalindex.citations.cited import Act, Citation
from legalindex.collation import Alphabetical
from legalindex.legislation.models import Code, Placement, Reference, Wording
from legalindex.legislation.paragraphs import deepest, paragraphs_of


@dataclass(frozen=True, slots=True)
class DrawnLink:
    """Characters `start` to `end` lead to a code of the library, or else to an official `address`."""

    start: int
    end: int
    code_key: str = ""
    code_title: str = ""
    # Empty for a whole act or a chapter.
    article_key: str = ""
    number: str = ""
    # As `citations.paragraphs.paragraph_labels` gives them; the article may have no such paragraph.
    paragraph: str = ""
    address: str = ""
    article_id: int | None = None
    # Such as "chapter 4", as it was cited.
    division: str = ""
    # The address of the deepest point cited that the article has, such as "2-b-ii"; else the paragraph.
    anchor: str = ""


@dataclass(frozen=True, slots=True)
class MissingAct:
    key: str
    name: str
    citations: int
    # How many codes cite it.
    codes: int
    address: str


def links_in(
    wording_ids: Collection[int], *, among: QuerySet[Code], unlinked: bool = False
) -> dict[int, list[DrawnLink]]:
    """Each wording's links in reading order, never overlapping. With `unlinked`, also those that lead nowhere."""
    rows = (
        Reference.objects.filter(wording__in=wording_ids)
        .exclude(origin=Reference.Origin.RANGE)
        .annotate(
            place=FilteredRelation("target_article__placements", condition=Q(target_article__placements__current=True)),
            shown=_is_among(among, "target_code"),
        )
        .order_by("wording", "start")
        .values_list(
            *("wording", "start", "end", "shown", "address", "citation", "place__wording"),
            *("target_code__key", "target_code__title", "place__key", "target_number", "paragraph", "place__article"),
        )
    )
    with_points = Wording.objects.filter(pk__in={row[6] for row in rows if row[3] and row[6] and "below" in row[5]})
    outlines = {pk: paragraphs_of(text) for pk, text in with_points.values_list("pk", "text")}
    links = defaultdict(list)
    for wording, start, end, shown, address, parts, cited, code, title, key, number, paragraph, article_id in rows:
        if shown:
            division = "" if article_id else parts.get("division", "")
            anchor = deepest(outlines[cited], paragraph, parts["below"]) if cited and "below" in parts else paragraph
            links[wording].append(
                DrawnLink(start, end, code, title, key or "", number, paragraph, "", article_id, division, anchor)
            )
        elif address or unlinked:
            links[wording].append(DrawnLink(start, end, address=address))
    return dict(links)


def cited_in(wording_ids: Collection[int], *, among: QuerySet[Code]) -> QuerySet[Placement]:
    """The other articles in force that these wordings cite."""
    cited = _between_articles().filter(wording__in=wording_ids)
    return _in_force(among).filter(article__in=cited.values("target_article"))


def citing(article_ids: Collection[int] | QuerySet, *, among: QuerySet[Code]) -> QuerySet[Placement]:
    """The other articles in force that cite these, which may themselves be repealed."""
    references = _between_articles().filter(target_article__in=article_ids)
    return _in_force(among).filter(wording__in=references.values("wording"))


def citing_code(code: Code, *, among: QuerySet[Code]) -> QuerySet[Placement]:
    """The articles in force of other codes that cite this code or any part of it."""
    return _in_force(among).filter(wording__in=code.cited_by.values("wording")).exclude(code=code)


def is_cited(code: Code, *, among: QuerySet[Code]) -> bool:
    """Whether `citing_code` has any. Counted, because asked for just one, PostgreSQL tries every article in turn."""
    citing = code.cited_by.filter(wording__placements__current=True).values("wording__placements__code")
    return among.filter(pk__in=citing).exclude(pk=code.pk).count() > 0


def citing_counts(article_ids: Collection[int], *, among: QuerySet[Code]) -> dict[int, int]:
    """How many other articles in force cite each of these; those that none cites are left out."""
    references = _between_articles().filter(
        _is_among(among, "wording__article__code"), target_article__in=article_ids, wording__placements__current=True
    )
    return dict(references.values_list("target_article").annotate(count=Count("wording", distinct=True)))


def article_pairs(codes: QuerySet[Code]) -> list[tuple[int, int]]:
    """(citing, cited) article ids for every link that leaves or reaches an article in force of these codes."""
    references = _between_articles().filter(
        Q(target_code__in=codes) | Q(wording__article__code__in=codes), wording__placements__current=True
    )
    return list(references.values_list("wording__article", "target_article").distinct())


def missing_acts() -> QuerySet[Any, Any]:
    """Acts that articles in force cite and that could not be linked, most cited first."""
    unlinked = Reference.objects.filter(target_code=None, wording__placements__current=True).exclude(act_key="")
    return (
        unlinked.values("act_key")
        .annotate(citations=Count("pk"), codes=Count("wording__placements__code", distinct=True), example=Min("pk"))
        .order_by("-citations", "act_key")
    )


def describe_missing(rows: Iterable[dict[str, Any]]) -> list[MissingAct]:
    """A page of `missing_acts`, each under the name that one of its citations gives it."""
    rows = list(rows)
    examples = Reference.objects.filter(pk__in=[row["example"] for row in rows])
    cited = {
        pk: (Citation.from_json(0, 0, parts).act or Act(), language)
        for pk, parts, language in examples.values_list("pk", "citation", "wording__article__code__language")
    }
    described = []
    for row in rows:
        act, language = cited[row["example"]]
        address = official_address(Citation(0, 0, act), language)
        name = act.label or act.identifier
        described.append(MissingAct(row["act_key"], name, row["citations"], row["codes"], address))
    return described


def citing_missing(act_key: str) -> QuerySet[Placement]:
    references = Reference.objects.filter(target_code=None, act_key=act_key)
    return _in_force(Code.objects.all()).filter(wording__in=references.values("wording"))


def reference_lines() -> Iterator[dict[str, Any]]:
    """The export: one line for each article, division or act that an article in force cites."""
    rows = (
        Reference.objects.filter(wording__placements__current=True)
        .annotate(words=Substr("wording__text", F("start") + 1, F("end") - F("start")))
        .order_by("wording__placements__code", "wording__placements__position", "start", "pk")
        .values_list(
            *("wording__placements__code__key", "wording__placements__key", "start", "end", "words"),
            *("target_code__key", "target_number"),
        )
    )
    for code, article, start, end, words, target_code, number in rows.iterator():
        yield {
            "code": code,
            "article": article,
            "start": start,
            "end": end,
            "text": words,
            "target_code": target_code,
            "target_article": number or None,
        }


def reference_targets(wording: Wording) -> list[tuple[int, int]]:
    """Where each reference starts, and the id of the article that it cites, whoever may see that article."""
    return list(wording.references.order_by("start", "pk").values_list("start", "target_article"))


def _between_articles() -> QuerySet[Reference]:
    return Reference.objects.filter(target_article__isnull=False).exclude(target_article=F("wording__article"))


def _is_among(among: QuerySet[Code], field: str) -> Exists:
    # With `__in`, SQLite would start from every code of the library.
    return Exists(among.filter(pk=OuterRef(field)))


def _in_force(among: QuerySet[Code]) -> QuerySet[Placement]:
    placements = Placement.objects.filter(_is_among(among, "code"), current=True)
    placements = placements.annotate(is_repealed=Q(repealed=True) | Q(code__repealed=True))
    return placements.select_related("code", "wording").order_by(Alphabetical("code__title"), "code", "position")
