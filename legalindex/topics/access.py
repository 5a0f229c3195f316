"""Who has which role in which index. Every page and API call that shows an index starts from here."""

from django.db.models import Q, QuerySet

from legalindex.accounts.models import Role, User, Viewer, site_role
from legalindex.prepared import Argument, prepared
from legalindex.topics.models import Index, Membership


def role_in(viewer: Viewer, index: Index) -> Role:
    role = site_role(viewer)
    if role == Role.ADMIN or not isinstance(viewer, User):
        return role
    return Role(max([role, *(own for (own,) in _roles(viewer.pk, index.pk))]))


@prepared
def _roles(user_id: Argument, index_id: Argument) -> QuerySet[Membership, tuple[int]]:
    return Membership.objects.filter(user=user_id, index=index_id).values_list("role")


def indexes_open_to(viewer: Viewer, role: Role = Role.VISITOR) -> QuerySet[Index]:
    """The indexes that the viewer may read, or those in which they have at least `role`."""
    needed = max(role, Role.READER)
    if site_role(viewer) >= needed:
        return Index.objects.all()
    if not isinstance(viewer, User):
        return Index.objects.filter(published=True) if role == Role.VISITOR else Index.objects.none()
    member = Q(pk__in=Membership.objects.filter(user=viewer, role__gte=needed).values("index"))
    return Index.objects.filter(member | Q(published=True) if role == Role.VISITOR else member)


def indexes_suggesting_to(viewer: Viewer) -> QuerySet[Index]:
    """Those in which the viewer is at least a reader, and those that give suggestions to anyone."""
    return Index.objects.filter(Q(open_suggestions=True) | Q(pk__in=indexes_open_to(viewer, Role.READER)))
