"""Who sees which entries of an index."""

from functools import cache

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.lookups import Exact

from legalindex.accounts.models import Role, User, Viewer, site_role
from legalindex.hints import Last, among
from legalindex.indexing.models import IndexEntry
from legalindex.topics.access import codes_open_to, codes_shown_in, indexes_open_to, not_withheld, placements_open_to
from legalindex.topics.models import Index


def entries_open_to(viewer: Viewer) -> QuerySet[IndexEntry]:
    """For the entries of a few units."""
    return _entries_open_to(viewer) if isinstance(viewer, User) else _public_entries().all()


@cache
def _public_entries() -> QuerySet[IndexEntry]:
    """Building the query takes up to a tenth of a reader's page. Only copies of it are ever run."""
    return _entries_open_to(AnonymousUser())


def _entries_open_to(viewer: Viewer) -> QuerySet[IndexEntry]:
    if site_role(viewer) >= Role.READER:
        return _of_open_wordings(viewer)
    # Correlated, or SQLite starts from every code instead of from the few entries that are asked for.
    return _of_open_wordings(viewer).filter(
        Exists(indexes_open_to(viewer).filter(pk=OuterRef("unit__index"))),
        Exists(codes_open_to(viewer).filter(pk=OuterRef("unit__code"))),
        not_withheld(viewer),
    )


def entries_in(viewer: Viewer, index: Index) -> QuerySet[IndexEntry]:
    """The same for a whole index that the viewer may read. Its codes are looked up once, not for each entry."""
    codes = codes_shown_in(viewer, index).values("pk")
    return _of_open_wordings(viewer).filter(Exact(Last("unit__index"), index.pk), among("unit__code", codes))


def _of_open_wordings(viewer: Viewer) -> QuerySet[IndexEntry]:
    # An excerpt may be from an earlier edition that was withdrawn.
    is_open = Exists(placements_open_to(viewer).filter(pk=OuterRef("unit__placement")))
    return IndexEntry.objects.filter(Q(unit__pinned=False) | Q(unit__placement=None) | is_open, unit__live=True)
