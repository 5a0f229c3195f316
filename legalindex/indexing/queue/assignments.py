"""Who works on which code."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from legalindex.accounts.models import Role, User
from legalindex.indexing.models import Assignment, Unit
from legalindex.legislation.models import Code
from legalindex.topics.models import Index, Membership


def experts_of(index: Index) -> QuerySet[User]:
    members = Membership.objects.filter(index=index, role__gte=Role.EXPERT).values("user")
    return User.objects.filter(Q(role__gte=Role.EXPERT) | Q(pk__in=members), is_active=True).order_by("username")


@transaction.atomic
def assign(*, index: Index, code: Code, experts: Collection[User]) -> None:
    """Make these the code's experts. With none, it is everybody's again."""
    if strangers := set(experts) - set(experts_of(index)):
        raise ValidationError(_("%s is not an expert in this index.") % strangers.pop())
    index.assignments.filter(code=code).exclude(expert__in=experts).delete()
    Assignment.objects.bulk_create(
        [Assignment(index=index, code=code, expert=expert) for expert in experts], ignore_conflicts=True
    )


@transaction.atomic
def free_work(*, expert: User, index: Index | None = None) -> None:
    """End a person's leases and assignments, in one index or in all."""
    (index.units if index else Unit.objects).filter(leased_to=expert).update(leased_to=None, leased_for_audit=False)
    (index.assignments if index else Assignment.objects).filter(expert=expert).delete()


def assignees_by_code(index: Index, code_ids: Collection[int]) -> dict[int, list[User]]:
    assignees: dict[int, list[User]] = {pk: [] for pk in code_ids}
    for assignment in index.assignments.filter(code__in=code_ids).select_related("expert"):
        assignees[assignment.code_id].append(assignment.expert)
    return assignees
