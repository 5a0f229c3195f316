"""Filing a judgment's object opens its act to the index, so it matters who chose the acts that a judgment cites.

A judgment that is confined in an index opens no private act there, whether the library has it now or gets it later.
"""

from collections.abc import Collection, Sequence

from django.db.models import Q, QuerySet

from legalindex.accounts.models import Role, User, site_role
from legalindex.bulk import in_batches
from legalindex.citations.cited import Act
from legalindex.judgments.models import Judgment, RuledProvision
from legalindex.judgments.queries import OBJECT
from legalindex.judgments.resolving import ITALY
from legalindex.legislation.models import Code
from legalindex.legislation.references.library import Library
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index


def file_judgments(*, index: Index, judgment_ids: Sequence[int]) -> None:
    """For an admin of the site, who takes the judgments as they now stand."""
    for batch in in_batches(judgment_ids):
        ids = list(Judgment.objects.filter(pk__in=batch).values_list("pk", flat=True))
        index.judgments.add(*ids)
        index.confined_judgments.remove(*ids)


def file_imported(*, index: Index, judgment_ids: Sequence[int], by: User | None) -> None:
    """The sender vouches at most for the file, and so not for what an expert has since made of a judgment."""
    entitled = not _closed_to(by).filter(pk=index.pk).exists()
    for batch in in_batches(judgment_ids):
        corrected = Judgment.objects.filter(pk__in=batch, checked_by__isnull=False, confined_in__isnull=False)
        confined = list(corrected.values_list("pk", flat=True)) if entitled else batch
        file_judgments(index=index, judgment_ids=batch)
        index.confined_judgments.add(*confined)


def confine_replaced(*, judgment_ids: Sequence[int], by: User | None) -> None:
    """A file that is sent to one index also changes the judgment in every other that files it."""
    for batch in in_batches(judgment_ids):
        for index in _closed_to(by).filter(judgments__in=batch).distinct():
            index.confined_judgments.add(*index.judgments.filter(pk__in=batch).values_list("pk", flat=True))


def confine_corrected(*, judgment: Judgment, cited_before: Collection[str], by: User) -> None:
    """A correction that names nothing closed and no further missing act leaves the judgment as trusted as it was."""
    acts, library = acts_ruled_on(judgment), Library()
    library.load(acts)
    codes = {act: library.code_of(act, ITALY) for act in acts}
    awaits_another = any(code is None and acts[act] not in cited_before for act, code in codes.items())
    private = Code.objects.filter(~Q(published=True, edition__published=True), pk__in=set(filter(None, codes.values())))
    for index in _closed_to(by).filter(judgments=judgment):
        if awaits_another or private.exclude(indexes=index).exists():
            judgment.confined_in.add(index)


def acts_ruled_on(judgment: Judgment) -> dict[Act, str]:
    """Each with the key under which the library would have it."""
    objects = RuledProvision.objects.filter(decision__judgment=judgment, role=OBJECT, incidental=False)
    return {Act(**act): lookup for act, lookup in objects.values_list("act", "lookup")}


def _closed_to(user: User | None) -> QuerySet[Index]:
    """The indexes to which this person could not add any act of the library. No person means a command."""
    if user is None:
        return Index.objects.none()
    if site_role(user) < Role.READER:
        return Index.objects.all()
    return Index.objects.exclude(pk__in=indexes_open_to(user, Role.ADMIN))
