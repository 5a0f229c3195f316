"""Who may see and do what. Every page and API call that shows an index or a code starts from here."""

from django.db.models import Q, QuerySet

from legalindex.accounts.models import Role, User, Viewer, site_role
from legalindex.legislation.models import Code
from legalindex.topics.models import Index, IndexedCode, Membership


def role_in(viewer: Viewer, index: Index) -> Role:
    role = site_role(viewer)
    if role == Role.ADMIN or not isinstance(viewer, User):
        return role
    return Role(max([role, *Membership.objects.filter(user=viewer, index=index).values_list("role", flat=True)]))


def indexes_open_to(viewer: Viewer, role: Role = Role.VISITOR) -> QuerySet[Index]:
    """The indexes that the viewer may read, or those in which they have at least `role`."""
    needed = max(role, Role.READER)
    if site_role(viewer) >= needed:
        return Index.objects.all()
    member = Q(pk__in=Membership.objects.filter(user=viewer.pk or 0, role__gte=needed).values("index"))
    return Index.objects.filter(member | Q(published=True) if role == Role.VISITOR else member)


def codes_open_to(viewer: Viewer) -> QuerySet[Code]:
    """Published codes, and the private ones of indexes in which the viewer has a role."""
    if site_role(viewer) >= Role.READER:
        return Code.objects.all()
    if not isinstance(viewer, User):
        return Code.objects.filter(published=True)
    own = IndexedCode.objects.filter(index__in=indexes_open_to(viewer, Role.READER)).values("code")
    return Code.objects.filter(Q(published=True) | Q(pk__in=own))
