import secrets
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from legalindex.accounts.models import OneTimeLink, Role, Token, User
from legalindex.accounts.queries import digest_of, valid_links

LINK_LIFETIME = timedelta(days=1)


def add_user(*, name: str, role: Role, password: str | None = None) -> User:
    """Without a password, the user can only use tokens and one-time links."""
    if User.objects.filter(username__iexact=name).exists():
        raise ValidationError(_('There is already a user named "%s". Choose another name.') % name)
    user = User(username=name, role=role)
    if password is not None:
        validate_password(password, user)
    user.set_password(password)
    user.full_clean()
    user.save()
    return user


def issue_token(*, user: User, name: str = "") -> str:
    key = secrets.token_hex(24)
    Token.objects.create(user=user, name=name, digest=digest_of(key))
    return key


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


@transaction.atomic
def create_first_admin(*, secret: str, name: str, password: str) -> User:
    use_link(secret=secret, purpose=OneTimeLink.Purpose.FIRST_ADMIN)
    return add_user(name=name, role=Role.ADMIN, password=password)
