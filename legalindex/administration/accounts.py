"""Users, their passwords and their tokens."""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from legalindex.accounts.models import OneTimeLink, Role, Token, User
from legalindex.accounts.queries import digest_of, needs_first_admin, valid_links
from legalindex.accounts.throttle import count_attempt, forget_attempts
from legalindex.audit.log import log_action
from legalindex.prepared import Argument, prepared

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
def change_user(*, user: User, by: User, seen: Mapping[str, Any] | None = None, **fields: Any) -> None:
    """The site always keeps an admin who can get in.

    `seen` has the values that the admin's page showed. Only what they altered is written, and never over a colleague's
    alteration.
    """
    admins = list(User.objects.select_for_update(no_key=True).filter(role=Role.ADMIN, is_active=True).order_by("pk"))
    user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
    seen = seen or {}
    changed = {name: value for name, value in fields.items() if value not in (getattr(user, name), seen.get(name))}
    if any(name in seen and seen[name] != getattr(user, name) for name in changed):
        raise ValidationError(_("Another admin has just changed this person. Reload the page to see how."))
    if user in admins and changed.keys() & {"role", "is_active"}:
        _keep_an_admin(leaving=user, others=[admin for admin in admins if admin != user])
    if changed.get("email") and User.objects.filter(email__iexact=changed["email"]).exclude(pk=user.pk).exists():
        raise ValidationError(_("Another user has this e-mail address already."))
    for name, value in changed.items():
        setattr(user, name, value)
    if "email" in changed:
        # The old address may have been somebody else's.
        OneTimeLink.objects.filter(user=user).delete()
        user.mail_error = ""
        user.oidc_subject = user.oidc_subject if by == user else ""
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


def _keep_an_admin(*, leaving: User, others: list[User]) -> None:
    if not others:
        raise ValidationError(_("This is the only admin. Make someone else an admin first."))
    if not leaving.is_invited and not any(admin.can_sign_in for admin in others):
        raise ValidationError(_("This is the only admin who can sign in. Wait until another admin has done so."))


def issue_token(*, user: User, name: str = "", key: str = "") -> str:
    key = key or secrets.token_hex(24)
    Token.objects.create(user=user, name=name, digest=digest_of(key))
    log_action(by=user, action=gettext_noop("made an API token"), subject=name)
    return key


def use_token(key: str) -> User | None:
    token = next(iter(_tokens_with(digest_of(key))), None)
    if token and token.last_used_on != timezone.localdate():
        Token.objects.filter(pk=token.pk).update(last_used_on=timezone.localdate())
    return token.user if token else None


@prepared
def _tokens_with(digest: Argument) -> QuerySet[Token]:
    return Token.objects.select_related("user").filter(digest=digest, user__is_active=True)


def revoke_token(*, token: Token, by: User) -> None:
    token.delete()
    log_action(by=by, action=gettext_noop("revoked an API token"), subject=f"{token.user.username}: {token.name}")


def issue_link(
    *, purpose: str, user: User | None = None, made_by: User | None = None, mailed_to: str = "", secret: str = ""
) -> str:
    """Return the secret part of a new link. Unless it is yet to be mailed, it replaces earlier ones of its kind."""
    secret = secret or secrets.token_urlsafe(32)
    if not mailed_to:
        OneTimeLink.objects.filter(purpose=purpose, user=user).delete()
    OneTimeLink.objects.create(
        purpose=purpose,
        user=user,
        digest=digest_of(secret),
        expires_at=timezone.now() + LINK_LIFETIME,
        made_by=made_by,
        mailed_to=mailed_to,
    )
    return secret


@transaction.atomic
def use_link(*, secret: str, purpose: str) -> OneTimeLink:
    link = valid_links(secret, purpose).select_for_update(of=["self"]).first()
    if link is None:
        raise ValidationError(_("This link has been used already or has expired."))
    link.delete()
    return link


def set_password(*, user: User, password: str) -> None:
    """This ends the user's sign-ins everywhere, and their links."""
    validate_password(password, user)
    user.set_password(password)
    user.mail_error = ""
    user.save(update_fields=["password", "mail_error"])
    OneTimeLink.objects.filter(user=user).delete()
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
