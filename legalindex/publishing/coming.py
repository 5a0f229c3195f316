"""Editions that are private until an admin publishes them or their day comes, and the reminder before that day."""

import datetime
from collections.abc import Iterable

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from legalindex.accounts.models import Role, User
from legalindex.jobs.kinds import QUICK, JobKind, Progress
from legalindex.jobs.services import request_job
from legalindex.legislation.access import codes_managed_by
from legalindex.legislation.models import Edition
from legalindex.publishing.identity import site_identity
from legalindex.topics.models import Membership

REMIND = JobKind("remind-of-editions", gettext_lazy("Looking for editions that will soon be public"), QUICK)
MAIL_REMINDER = JobKind("mail-edition-reminder", gettext_lazy("Sending a reminder of coming editions"), QUICK)
NOTICE = datetime.timedelta(days=14)


def soon_in_force(admin: User) -> QuerySet[Edition]:
    """The private editions of this admin's published acts that take force within two weeks."""
    return _due().filter(code__in=codes_managed_by(admin)).select_related("code").order_by("in_force_from", "pk")


def request_reminder() -> None:
    """Call it when an edition has become private before its day, or its act has been published."""
    waiting = _private().filter(reminded=False).order_by("in_force_from")
    if day := waiting.values_list("in_force_from", flat=True).first():
        # Far dates such as 9999-12-31 do not survive a change of time zone.
        day = min(day - NOTICE, timezone.localdate() + datetime.timedelta(days=365))
        request_job(REMIND, due_at=timezone.make_aware(datetime.datetime.combine(day, datetime.time())))


@REMIND.handler
@transaction.atomic
def remind(progress: Progress) -> None:
    """Each message is a job of its own, so that a failure repeats none of the others."""
    ids = list(_due().filter(reminded=False).values_list("pk", flat=True))
    for admin in _admins() if ids and settings.SENDS_MAIL else ():
        if theirs := list(soon_in_force(admin).filter(reminded=False).values_list("pk", flat=True)):
            request_job(MAIL_REMINDER, user_id=admin.pk, edition_ids=theirs)
    Edition.objects.filter(pk__in=ids).update(reminded=True)
    request_reminder()


@MAIL_REMINDER.handler
def mail_reminder(progress: Progress, *, user_id: int, edition_ids: list[int]) -> None:
    admin = User.objects.get(pk=user_id)
    stays = " " + _("(This one was withdrawn. Unless you publish it, visitors lose the whole act on that day.)")
    lines = [
        f"{edition.in_force_from}: {edition.title}{'' if edition.embargoed else stays}\n"
        f"{settings.SITE_URL}{reverse('publish-code', args=[edition.code.key])}"
        for edition in soon_in_force(admin).filter(pk__in=edition_ids)
    ]
    opening = _(
        "These editions are still private. Each takes force on its day, and visitors can read it from then on. "
        "Check it before that. You can publish it now, or reverse its import."
    )
    if lines:
        subject = _("%s: editions that will soon be in force") % site_identity().name
        send_mail(subject, "\n\n".join([opening, *lines]), None, [admin.email])


def _due() -> QuerySet[Edition]:
    return _private().filter(in_force_from__lte=timezone.localdate() + NOTICE)


def _private() -> QuerySet[Edition]:
    """One that is not embargoed was withdrawn. On its day it hides the whole act."""
    return Edition.objects.filter(published=False, code__published=True, in_force_from__gt=timezone.localdate())


def _admins() -> Iterable[User]:
    reachable = User.objects.filter(is_active=True).exclude(email="")
    of_an_index = Membership.objects.filter(role=Role.ADMIN).values("user")
    return reachable.filter(role=Role.ADMIN) | reachable.filter(pk__in=of_an_index)
