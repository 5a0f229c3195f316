"""Letting people in and out, across the site and its indexes."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from legalindex.accounts.models import Role, User
from legalindex.administration.accounts import add_user, change_user
from legalindex.administration.invitations import issue_password_link, request_mailed_link
from legalindex.audit.log import log_action
from legalindex.indexing.queue.assignments import free_work
from legalindex.indexing.queue.second_looks import ask_second_look
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index, Membership


@transaction.atomic
def invite(
    *,
    name: str,
    role: Role,
    by: User,
    index: Index | None = None,
    full_name: str = "",
    email: str = "",
    secret: str = "",
) -> tuple[User, str | None]:
    """A new user with a role on the site, or in one index only. Gives their link's path, unless it goes by mail."""
    user = add_user(name=name, role=Role.VISITOR if index else role, full_name=full_name, email=email, by=by)
    if index:
        set_role_in_index(index=index, user=user, role=role, by=by)
    if request_mailed_link(user=user, by=by):
        return user, None
    return user, issue_password_link(user=user, by=by, secret=secret)


@transaction.atomic
def set_role_in_index(*, index: Index, user: User, role: Role, by: User, seen: int | None = None) -> None:
    """The role VISITOR takes the person out of the index. `seen` is the role that the admin's page showed."""
    user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
    held = Membership.objects.filter(index=index, user=user).values_list("role", flat=True).first() or Role.VISITOR
    if seen is not None and held not in (seen, role):
        raise ValidationError(_("Another admin has just changed the role of %s. Nothing was saved.") % user)
    if Role.VISITOR < role < user.role:
        refusal = _(
            "%(name)s has the role %(role)s in every index, which a lower role here would not take away. An admin of "
            "the site must lower that role first. Nothing was saved."
        )
        raise ValidationError(refusal % {"name": user, "role": Role(user.role).label})
    if role == held:
        return
    if role == Role.VISITOR:
        Membership.objects.filter(index=index, user=user).delete()
    else:
        Membership.objects.update_or_create(index=index, user=user, defaults={"role": role})
    log_action(
        by=by, action=gettext_noop("changed a role"), subject=f"{user.username}: {role.name.lower()}", index_id=index.pk
    )
    _free_lost_work(user)


@transaction.atomic
def update_person(*, user: User, by: User, **fields: Any) -> None:
    """Deactivating ends their sign-ins and tokens and frees their open work. Their name stays on their decisions."""
    address = User.objects.values_list("email", flat=True).get(pk=user.pk)
    change_user(user=user, by=by, **fields)
    if user.is_active and user.is_invited and address and user.email != address:
        # The invitation went to the wrong address, and has just been ended.
        request_mailed_link(user=user, by=by)
    _free_lost_work(user)


@transaction.atomic
def send_for_second_look(*, index: Index, expert: User, by: User) -> int:
    log_action(by=by, action=gettext_noop("asked for a second look"), subject=expert.username, index_id=index.pk)
    return ask_second_look(index=index, expert=expert, by=by)


def _free_lost_work(user: User) -> None:
    """Leases and assignments end wherever the user may no longer review."""
    if not user.is_active:
        free_work(expert=user)
    for index in Index.objects.exclude(pk__in=indexes_open_to(user, Role.EXPERT)):
        free_work(expert=user, index=index)
