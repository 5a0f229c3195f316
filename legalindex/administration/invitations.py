"""Links at which people choose a password: an invitation for someone new, and otherwise a reset."""

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.mail import send_mail
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from legalindex.accounts.models import OneTimeLink, Role, User
from legalindex.accounts.queries import digest_of, valid_links
from legalindex.accounts.throttle import end_lockout
from legalindex.administration.accounts import issue_link, set_password, use_link
from legalindex.audit.log import log_action
from legalindex.jobs.kinds import QUICK, JobKind, Progress, Result
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.publishing.identity import site_identity
from legalindex.topics.access import indexes_open_to

MAIL_LINK = JobKind("mail-link", gettext_lazy("Sending a password link"), QUICK)
PASSWORD = OneTimeLink.Purpose.PASSWORD


def may_issue_link(by: User, user: User) -> bool:
    """A link opens the account, so an index's admin may make one only for a newcomer to their own indexes."""
    if by.role == Role.ADMIN:
        return by.is_active
    elsewhere = user.memberships.exclude(index__in=indexes_open_to(by, Role.ADMIN))
    only_theirs = user.role == Role.VISITOR and user.memberships.exists() and not elsewhere.exists()
    return by.is_active and user.is_invited and only_theirs and not user.tokens.exists()


@transaction.atomic
def issue_password_link(*, user: User, by: User | None, secret: str = "") -> str:
    """The path of a link that an admin hands over. It ends the person's earlier links."""
    if not user.is_active:
        raise ValidationError(_("This person is deactivated. Reactivate them first."))
    if by and not may_issue_link(by, user):
        raise PermissionDenied(_("Only an admin of the whole site can make a link for this person."))
    log_action(by=by, action=gettext_noop("made a password link"), subject=user.username)
    User.objects.filter(pk=user.pk).update(mail_error="")
    return _path(issue_link(purpose=PASSWORD, user=user, made_by=by, secret=secret))


def path_if_valid(secret: str) -> str | None:
    return _path(secret) if password_link(secret) else None


def password_link(secret: str) -> OneTimeLink | None:
    """None once it is used or has expired, or if the account has since got rights that its maker could not give."""
    link = valid_links(secret, PASSWORD).select_related("user", "made_by").first()
    if link and link.user and link.made_by and not may_issue_link(link.made_by, link.user):
        return None
    return link


def use_password_link(secret: str) -> User:
    """Call it in the transaction that gives the link's person a way to sign in."""
    is_valid = password_link(secret) is not None
    user = use_link(secret=secret if is_valid else "", purpose=PASSWORD).user
    assert user is not None
    if user.can_sign_in:
        # Someone else may have had the account, so every earlier way into it ends. Sessions end with the password.
        user.tokens.all().delete()
        user.set_unusable_password()
        user.oidc_subject = ""
        user.save(update_fields=["password", "oidc_subject"])
    end_lockout(user)
    return user


@transaction.atomic
def choose_password(*, secret: str, password: str) -> User:
    user = use_password_link(secret)
    set_password(user=user, password=password)
    return user


@transaction.atomic
def bind_provider_account(*, secret: str, subject: str) -> User:
    """The link shows that this is the person invited, so the provider need not vouch for any address."""
    user = use_password_link(secret)
    if User.objects.filter(oidc_subject=subject).exclude(pk=user.pk).exists():
        raise ValidationError(_("Your organisation's account already belongs to another user here. Ask an admin."))
    user.oidc_subject, user.mail_error = subject, ""
    user.save(update_fields=["oidc_subject", "mail_error"])
    OneTimeLink.objects.filter(user=user).delete()
    log_action(by=user, action=gettext_noop("linked their organisation's account"))
    return user


def request_mailed_link(*, user: User, by: User | None) -> Job | None:
    """None where the site sends no mail, or the person has no address."""
    return request_job(MAIL_LINK, by=by, user_id=user.pk) if settings.SENDS_MAIL and user.email else None


def request_reset(*, email: str) -> None:
    """Does nothing for an unknown address, and the caller must not let that show."""
    if user := User.objects.filter(email__iexact=email, is_active=True).first():
        request_mailed_link(user=user, by=None)


@MAIL_LINK.handler
def mail_link(progress: Progress, *, user_id: int) -> Result:
    """It ends earlier mailed links once it has gone, and never one that an admin has handed over."""
    user = User.objects.get(pk=user_id)
    if not (user.is_active and user.email):
        raise ValidationError(_("This person is deactivated, or has no e-mail address any more."))
    secret = issue_link(purpose=PASSWORD, user=user, mailed_to=user.email)
    mailed = OneTimeLink.objects.filter(user=user).exclude(mailed_to="")
    try:
        _send(user, secret)
    except OSError as fault:
        mailed.filter(digest=digest_of(secret)).delete()
        User.objects.filter(pk=user.pk).update(mail_error=str(fault) or type(fault).__name__)
        failure = _("The mail to %(email)s could not be sent (%(reason)s). You can make a link to hand over instead.")
        raise ValidationError(failure % {"email": user.email, "reason": fault}) from fault
    mailed.exclude(digest=digest_of(secret)).delete()
    User.objects.filter(pk=user.pk).update(mail_error="")
    log_action(by=None, action=gettext_noop("mailed a password link"), subject=user.username)
    return {"messages": [_("A link to choose a password was sent to %s.") % user.email]}


def _send(user: User, secret: str) -> None:
    body = _(
        "Choose a password for the user %(name)s at this address, within three days:\n\n%(link)s\n\n"
        "If you did not expect this message, ignore it."
    ) % {"name": user.username, "link": settings.SITE_URL + _path(secret)}
    send_mail(_("Your password for %s") % site_identity().name, body, None, [user.email])


def _path(secret: str) -> str:
    return reverse("choose-password", args=[secret])
