import hashlib

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from legalindex.accounts.models import OneTimeLink, Role, Token, User


def digest_of(secret: str) -> str:
    # The secrets are long and random, so a fast hash is as safe as a slow one.
    return hashlib.sha256(secret.encode()).hexdigest()


def valid_links(secret: str, purpose: str) -> QuerySet[OneTimeLink]:
    links = OneTimeLink.objects.filter(digest=digest_of(secret), purpose=purpose, expires_at__gt=timezone.now())
    return links.filter(Q(mailed_to="") | Q(mailed_to=F("user__email")))


def needs_first_admin() -> bool:
    """True until some admin can sign in to the pages."""
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    return not any(admin.can_sign_in for admin in admins)


def all_users() -> QuerySet[User]:
    """Active ones first, then by name."""
    return User.objects.order_by("-is_active", "username")


def find_user(name: str) -> User | None:
    """The name may be in any case."""
    return User.objects.filter(username__iexact=name).first()


def has_token(user: User, key: str) -> bool:
    return user.tokens.filter(digest=digest_of(key)).exists()


def tokens_managed_by(user: User) -> QuerySet[Token]:
    return Token.objects.all() if user.role == Role.ADMIN else user.tokens.all()
