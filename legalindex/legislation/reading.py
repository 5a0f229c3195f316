"""Finding the edition and the wording that a reader asked for, among those open to them."""

import datetime
from dataclasses import dataclass

from django.db.models import QuerySet

from legalindex.accounts.models import Viewer
from legalindex.legislation.access import editions_open_to, placements_open_to
from legalindex.legislation.models import Article, Code, Edition, Placement


@dataclass(frozen=True)
class Editions:
    """A code's editions that the viewer may read, oldest first, and the one being read."""

    all: list[Edition]
    current: Edition
    shown: Edition

    @property
    def coming(self) -> list[Edition]:
        return self.all[self.all.index(self.current) + 1 :]

    @property
    def earlier(self) -> list[Edition]:
        return self.all[: self.all.index(self.current)]

    @property
    def query(self) -> str:
        """What an address needs to stay in the edition being read."""
        return "" if self.shown == self.current else f"?edition={self.shown.pk}"


@dataclass(frozen=True)
class Version:
    """An article from the first edition in which it reads this way. Without a placement, it is repealed."""

    edition: Edition
    placement: Placement | None

    @property
    def since(self) -> datetime.date:
        return self.edition.in_force_from


@dataclass(frozen=True)
class Reading:
    placement: Placement
    editions: Editions
    # The article in each edition that has it, by edition id.
    placements: dict[int, Placement]


def editions_of(viewer: Viewer, code: Code) -> QuerySet[Edition]:
    return editions_open_to(viewer).filter(code=code).defer("coming_filings").order_by("in_force_from", "pk")


def read_editions(viewer: Viewer, code: Code, asked: str | None = None) -> Editions | None:
    """None if the edition asked for is not open to the viewer."""
    editions = {str(edition.pk): edition for edition in editions_of(viewer, code)}
    current = editions.get(str(code.edition_id))
    shown = editions.get(asked) if asked else current
    return Editions(list(editions.values()), current, shown) if current and shown else None


def placement_keyed(viewer: Viewer, code: Code, key: str, edition: Edition | None = None) -> Placement | None:
    """The article that has this id today, or else the last one that had it."""
    editions = [edition] if edition else editions_of(viewer, code)
    found = Placement.objects.filter(edition__in=editions, key=key)
    return found.order_by("-current", "-edition__in_force_from", "-edition").first()


def read_article(viewer: Viewer, article_id: int, asked: str | None = None) -> Reading | None:
    """An article that the edition asked for lacks is read as it last stood, or else as it will first stand."""
    found = (
        placements_open_to(viewer)
        .filter(article__in=Article.objects.filter(pk=article_id))
        .select_related("code", "chapter")
    )
    placements = {placement.edition_id: placement for placement in found}
    if not placements or (editions := read_editions(viewer, found[0].code, asked)) is None:
        return None
    nearest = [editions.shown, editions.current, *editions.earlier[::-1], *editions.coming]
    shown = next(edition for edition in nearest if edition.pk in placements)
    return Reading(placements[shown.pk], Editions(editions.all, editions.current, shown), placements)


def versions_of(editions: list[Edition], placements: dict[int, Placement]) -> list[Version]:
    """One for each edition that added, reworded, renumbered or repealed the article; oldest first."""
    versions = []
    before = None
    for edition in editions:
        placement = placements.get(edition.pk)
        if placement and placement.repealed:
            placement = None
        now = (placement.wording_id, placement.number) if placement else None
        if now != before:
            versions.append(Version(edition, placement))
        before = now
    return versions
