"""Letting people in and out, across the site and its indexes."""

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from legalindex.accounts.models import Role, User
from legalindex.administration.accounts import add_user, change_user, issue_password_link
from legalindex.audit.log import log_action
from legalindex.indexing.queue.assignments import free_work
from legalindex.indexing.queue.second_looks import ask_second_look
from legalindex.jobs.kinds import QUICK, JobKind, Progress
from legalindex.jobs.services import request_job
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index, Membership

MAIL_LINK = JobKind("mail-link", gettext_lazy("Sending a password link"), QUICK)


@transaction.atomic
def invite(
    *, name: str, role: Role, by: User, index: Index | None = None, full_name: str = "", email: str = ""
) -> tuple[User, str | None]:
    """A new user with a role on the site, or in one index only. Gives their link's path, unless it goes by mail."""
    user = add_user(name=name, role=Role.VISITOR if index else role, full_name=full_name, email=email, by=by)
    if index:
        set_role_in_index(index=index, user=user, role=role, by=by)
    if settings.SENDS_MAIL and email:
        request_job(MAIL_LINK, by=by, user_id=user.pk)
        return user, None
    return user, issue_password_link(user=user, by=by)


def request_reset(*, email: str) -> None:
    """Does nothing for an unknown address, and the caller must not let that show."""
    if user := User.objects.filter(email__iexact=email, is_active=True).first():
        request_job(MAIL_LINK, user_id=user.pk)


@MAIL_LINK.handler
def mail_link(progress: Progress, *, user_id: int) -> None:
    user = User.objects.get(pk=user_id)
    body = _(
        "Choose a password for the user %(name)s at this address, within three days:\n\n%(link)s\n\n"
        "If you did not expect this message, ignore it."
    ) % {"name": user.username, "link": settings.SITE_URL + issue_password_link(user=user, by=None)}
    send_mail(_("Your legalindex password"), body, None, [user.email])


@transaction.atomic
def set_role_in_index(*, index: Index, user: User, role: Role, by: User) -> None:
    """The role VISITOR takes the person out of the index."""
    if role == Role.VISITOR:
        Membership.objects.filter(index=index, user=user).delete()
    else:
        Membership.objects.update_or_create(index=index, user=user, defaults={"role": role})
    log_action(
        by=by, action=gettext_noop("changed a role"), subject=f"{user.username}: {role.name.lower()}", index_id=index.pk
    )
    _free_lost_work(user)


@transaction.atomic
def update_person(*, user: User, by: User, **fields: object) -> None:
    """Deactivating ends their sign-ins and tokens and frees their open work. Their name stays on their decisions."""
    change_user(user=user, by=by, **fields)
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
