"""Who may read and manage which codes and editions. Every page and API call that shows a code starts from here."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from legalindex.accounts.models import Role, User, Viewer, site_role
from legalindex.legislation.models import Code, Edition, IndexedCode, Placement
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index


def codes_open_to(viewer: Viewer) -> QuerySet[Code]:
    """Published codes, and the private ones of indexes in which the viewer has a role.

    A code whose edition in force is withdrawn is private as a whole, so that an older text never passes for the law.
    """
    return Code.objects.filter(_open(viewer, Q(published=True, edition__published=True), "pk"), arriving=False)


def codes_shown_in(viewer: Viewer, index: Index) -> QuerySet[Code]:
    withheld = _withheld_from(viewer).filter(index=index).values("code")
    return codes_open_to(viewer).filter(indexes=index).exclude(pk__in=withheld)


def indexes_showing(viewer: Viewer, code: Code) -> QuerySet[Index]:
    withheld = _withheld_from(viewer).filter(code=code).values("index")
    return indexes_open_to(viewer).filter(codes=code).exclude(pk__in=withheld)


def not_withheld(viewer: Viewer) -> Q:
    """A condition on index entries."""
    return ~Q(Exists(_withheld_from(viewer).filter(index=OuterRef("unit__index"), code=OuterRef("unit__code"))))


def editions_open_to(viewer: Viewer) -> QuerySet[Edition]:
    public = Q(published=True, code__published=True, code__edition__published=True)
    return Edition.objects.filter(_open(viewer, public, "code"), code__arriving=False)


def placements_open_to(viewer: Viewer) -> QuerySet[Placement]:
    """In any edition; filter by `current` for the law of today."""
    # Correlated, so that SQLite does not start from every edition in the library.
    return Placement.objects.filter(Exists(editions_open_to(viewer).filter(pk=OuterRef("edition"))))


def codes_managed_by(viewer: Viewer) -> QuerySet[Code]:
    """The codes that the viewer may publish, withdraw or amend.

    For an admin of an index, these are the ones imported into it. Adding a code from the library gives no say over it.
    """
    if site_role(viewer) == Role.ADMIN:
        return Code.objects.filter(arriving=False)
    own = IndexedCode.objects.filter(index__in=indexes_open_to(viewer, Role.ADMIN), managed=True)
    return Code.objects.filter(pk__in=own.values("code"), arriving=False)


def may_manage(viewer: Viewer, code: Code) -> bool:
    return isinstance(viewer, User) and codes_managed_by(viewer).filter(pk=code.pk).exists()


def _withheld_from(viewer: Viewer) -> QuerySet[IndexedCode]:
    withheld = IndexedCode.objects.filter(withheld=True)
    return withheld.exclude(index__in=indexes_open_to(viewer, Role.READER)) if isinstance(viewer, User) else withheld


def _open(viewer: Viewer, public: Q, code_field: str) -> Q:
    if site_role(viewer) >= Role.READER:
        return Q()
    if not isinstance(viewer, User):
        return public
    own = IndexedCode.objects.filter(index__in=indexes_open_to(viewer, Role.READER)).values("code")
    return public | Q(**{f"{code_field}__in": own})


def codes_named(among: QuerySet[Code], keys: Sequence[str]) -> QuerySet[Code]:
    """A code that is not among those given is refused as if it did not exist."""
    if not keys:
        raise ValidationError(_("Choose at least one code."))
    codes = among.filter(key__in=keys)
    if missing := set(keys) - set(codes.values_list("key", flat=True)):
        raise ValidationError(_('There is no code "%(key)s" here. Nothing was changed.') % {"key": min(missing)})
    return codes
