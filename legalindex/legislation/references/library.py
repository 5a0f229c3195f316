"""The library as citations see it: codes by their names, and articles by their numbers."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from django.db.models import Exists, F, OuterRef, QuerySet

from legalindex.bulk import in_batches
from legalindex.citations.cited import Act
from legalindex.citations.numbers import number_key
from legalindex.citations.resolve import (
    Candidate,
    Contents,
    Home,
    choose_code,
    formal_key,
    home_of,
    title_key,
)
from legalindex.legislation.models import Code, CodeName, LinkCorrection, Placement

HOME_FIELDS = ("key", "title", "language", "jurisdiction")


class Library:
    """Remembers what it has looked up, so it serves one linking and no longer."""

    def __init__(self, among: QuerySet[Code] | None = None) -> None:
        self._names = CodeName.objects.all() if among is None else CodeName.objects.filter(code__in=among)
        self._candidates: dict[str, list[Candidate]] = {"": []}
        self._chosen: dict[tuple[Act, Home], int | None] = {}
        self._contents: dict[int, Contents] = {}
        self.repealed = lru_cache(maxsize=256)(_repealed)
        self.corrected_target = lru_cache(maxsize=None)(_corrected_target)

    def load(self, acts: Iterable[Act]) -> None:
        """Fetch at once the codes that these acts may be."""
        keys = {key for act in set(acts) for key in (formal_key(act), title_key(act))} - self._candidates.keys()
        self._candidates |= {key: [] for key in keys}
        for batch in in_batches(keys):
            names = self._names.filter(key__in=batch)
            for key, code, act, *home in names.values_list("key", "code", "act", *(f"code__{f}" for f in HOME_FIELDS)):
                self._candidates[key].append(Candidate(code, Act(**act), home_of(*home)))

    def load_contents(self, code_ids: Iterable[int | None]) -> None:
        for batch in in_batches({pk for pk in code_ids if pk} - self._contents.keys()):
            rows = defaultdict(list)
            placements = Placement.objects.filter(code__in=batch, current=True).order_by("code", "position")
            for code, article, number, kind in placements.values_list("code", "article", "number", "kind"):
                rows[code].append((article, number, kind))
            self._contents |= {pk: Contents(rows[pk]) for pk in batch}

    def contents(self, code_id: int) -> Contents:
        if code_id not in self._contents:
            self.load_contents([code_id])
        return self._contents[code_id]

    def candidates(self, key: str) -> list[Candidate]:
        return self._candidates[key]

    def code_of(self, act: Act, citing: Home) -> int | None:
        """For an act that has been loaded."""
        if (act, citing) not in self._chosen:
            by_form, by_title = self.candidates(formal_key(act)), self.candidates(title_key(act))
            self._chosen[act, citing] = choose_code(act, by_form, by_title, citing)
        return self._chosen[act, citing]


def _corrected_target(correction_id: int) -> tuple[int | None, int | None]:
    """The code and the article that an expert chose, as far as the library has them."""
    corrections = LinkCorrection.objects.filter(pk=correction_id)
    code = Code.objects.filter(key__in=corrections.values("target_key"), edition__isnull=False)
    return code.values_list("pk", flat=True).first(), corrections.values_list("target_article", flat=True).first()


def _repealed(code_id: int) -> dict[str, tuple[int, str]]:
    """By number, the articles that earlier editions had and the one in force has not."""
    earlier = Placement.objects.filter(
        code=code_id,
        current=False,
        kind=Placement.Kind.ARTICLE,
        edition__reversed=False,
        edition__in_force_from__lte=F("code__edition__in_force_from"),
    )
    gone = earlier.exclude(Exists(Placement.objects.filter(article=OuterRef("article"), current=True)))
    rows = gone.order_by("edition__in_force_from", "edition").values_list("article", "number")
    return {number_key(number): (article, number) for article, number in rows}
