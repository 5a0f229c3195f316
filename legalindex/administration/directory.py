"""Who works in which index."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from legalindex.accounts.models import Role, User
from legalindex.accounts.queries import all_users
from legalindex.administration.invitations import may_issue_link
from legalindex.indexing.models import Unit
from legalindex.topics.models import Index


@dataclass(frozen=True)
class Member:
    person: User
    # The role in this index alone, apart from the person's role on the whole site.
    role: int
    decided: int
    # Whether the admin who asks can make them a new invitation.
    can_be_invited: bool


def members_and_others(index: Index, admin: User) -> tuple[list[Member], list[User]]:
    """Everyone who has a role or standing decisions in the index, and the active users who could be added to it."""
    roles = dict(index.memberships.values_list("user", "role"))
    decided = dict(index.units.filter(live=True).values_list("decision__expert").annotate(Count("pk")))
    members, others = [], []
    for user in all_users():
        if user.pk in roles or user.pk in decided or (user.role and user.is_active):
            invitable = user.is_active and user.is_invited and may_issue_link(admin, user)
            members.append(Member(user, roles.get(user.pk, Role.VISITOR), decided.get(user.pk, 0), invitable))
        elif user.is_active:
            others.append(user)
    return members, others


def units_decided_by(expert: User) -> QuerySet[Unit]:
    return Unit.objects.filter(live=True, decision__expert=expert)


def indexes_worked_in_by(user: User) -> QuerySet[Index]:
    """Those in which the user has a role or standing decisions."""
    decided = units_decided_by(user).values("index")
    return Index.objects.filter(Q(pk__in=decided) | Q(pk__in=user.memberships.values("index")))
