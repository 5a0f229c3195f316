import secrets
from datetime import timedelta
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from legalindex.accounts.models import OneTimeLink, Role, Token, User
from legalindex.accounts.queries import digest_of, needs_first_admin, valid_links
from legalindex.accounts.throttle import count_attempt, forget_attempts
from legalindex.audit.log import log_action

LINK_LIFETIME = timedelta(days=3)


def add_user(
    *, name: str, role: Role, password: str | None = None, full_name: str = "", email: str = "", by: User | None = None
) -> User:
    """Without a password, the user can only use tokens and one-time links."""
    if User.objects.filter(username__iexact=name).exists():
        raise ValidationError(_('There is already a user named "%s". Choose another name.') % name)
    if email and User.objects.filter(email__iexact=email).exists():
        raise ValidationError(_("Another user has this e-mail address already."))
    user = User(username=name, role=role, first_name=full_name, email=email)
    if password is not None:
        validate_password(password, user)
    user.set_password(password)
    user.full_clean()
    user.save()
    log_action(by=by, action=gettext_noop("added a user"), subject=f"{name} ({role.name.lower()})" if role else name)
    return user


@transaction.atomic
def change_user(*, user: User, by: User, **fields: Any) -> None:
    """The site always keeps an active admin."""
    admins = list(User.objects.select_for_update(no_key=True).filter(role=Role.ADMIN, is_active=True).order_by("pk"))
    user.refresh_from_db()
    changed = {name: value for name, value in fields.items() if getattr(user, name) != value}
    if admins == [user] and changed.keys() & {"role", "is_active"}:
        raise ValidationError(_("This is the only admin. Make someone else an admin first."))
    if changed.get("email") and User.objects.filter(email__iexact=changed["email"]).exclude(pk=user.pk).exists():
        raise ValidationError(_("Another user has this e-mail address already."))
    for name, value in changed.items():
        setattr(user, name, value)
    if "email" in changed:
        user.oidc_subject = ""
    if not user.is_active:
        # Sessions are tied to the password's hash, so none comes back to life if the user is let in again.
        user.set_unusable_password()
        user.tokens.all().delete()
        OneTimeLink.objects.filter(user=user).delete()
    user.full_clean()
    user.save()
    if "role" in changed:
        log_action(
            by=by, action=gettext_noop("changed a role"), subject=f"{user.username}: {Role(user.role).name.lower()}"
        )
    if "is_active" in changed:
        action = gettext_noop("reactivated a user") if user.is_active else gettext_noop("deactivated a user")
        log_action(by=by, action=action, subject=user.username)
    if changed.keys() & {"email", "first_name"}:
        log_action(by=by, action=gettext_noop("changed a name or address"), subject=user.username)


def issue_token(*, user: User, name: str = "") -> str:
    key = secrets.token_hex(24)
    Token.objects.create(user=user, name=name, digest=digest_of(key))
    log_action(by=user, action=gettext_noop("made an API token"), subject=name)
    return key


def use_token(key: str) -> User | None:
    token = Token.objects.select_related("user").filter(digest=digest_of(key), user__is_active=True).first()
    if token and token.last_used_on != timezone.localdate():
        Token.objects.filter(pk=token.pk).update(last_used_on=timezone.localdate())
    return token.user if token else None


def revoke_token(*, token: Token, by: User) -> None:
    token.delete()
    log_action(by=by, action=gettext_noop("revoked an API token"), subject=f"{token.user.username}: {token.name}")


def issue_link(*, purpose: str, user: User | None = None) -> str:
    """Return the secret part of a new link, which replaces any earlier one of its kind."""
    secret = secrets.token_urlsafe(32)
    OneTimeLink.objects.filter(purpose=purpose, user=user).delete()
    OneTimeLink.objects.create(
        purpose=purpose, user=user, digest=digest_of(secret), expires_at=timezone.now() + LINK_LIFETIME
    )
    return secret


@transaction.atomic
def use_link(*, secret: str, purpose: str) -> OneTimeLink:
    link = valid_links(secret, purpose).select_for_update().first()
    if link is None:
        raise ValidationError(_("This link has been used already or has expired."))
    link.delete()
    return link


def issue_password_link(*, user: User, by: User | None) -> str:
    """The path at which the user chooses a password: an invitation, or a reset."""
    if not user.is_active:
        raise ValidationError(_("This person is deactivated. Reactivate them first."))
    log_action(by=by, action=gettext_noop("made a password link"), subject=user.username)
    return reverse("choose-password", args=[issue_link(purpose=OneTimeLink.Purpose.PASSWORD, user=user)])


@transaction.atomic
def choose_password(*, secret: str, password: str) -> User:
    user = use_link(secret=secret, purpose=OneTimeLink.Purpose.PASSWORD).user
    assert user is not None
    set_password(user=user, password=password)
    return user


def set_password(*, user: User, password: str) -> None:
    """This ends the user's sign-ins everywhere."""
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
    log_action(by=user, action=gettext_noop("chose a password"))


def change_password(*, user: User, current: str, password: str, address: str) -> None:
    """Wrong guesses at the current one count as failed sign-ins from that network address."""
    count_attempt(name=user.username, address=address)
    if not user.check_password(current):
        raise ValidationError(_("The current password is wrong."))
    forget_attempts(name=user.username, address=address)
    set_password(user=user, password=password)


@transaction.atomic
def create_first_admin(*, secret: str, name: str, password: str) -> User:
    use_link(secret=secret, purpose=OneTimeLink.Purpose.FIRST_ADMIN)
    if not needs_first_admin():
        raise ValidationError(_("This site has an admin already. Ask them for an invitation."))
    return add_user(name=name, role=Role.ADMIN, password=password)
