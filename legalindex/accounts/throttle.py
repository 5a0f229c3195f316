"""Slows down the guessing of passwords."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from legalindex.accounts.models import FailedSignIn, User
from legalindex.accounts.queries import digest_of

WINDOW = timedelta(minutes=15)
# The low limit is for one name from one address, so that a stranger cannot lock a person out with a few tries.
MOST_FAILURES = {"pair": 5, "name": 50, "place": 100}


def count_attempt(*, name: str, address: str) -> None:
    """Refuses after too many failures. An attempt counts as one until `forget_attempts`, so parallel ones count too."""
    digest, address = digest_of(name.casefold()), address[:64]
    attempt = FailedSignIn.objects.create(name_digest=digest, address=address)
    named, placed = Q(name_digest=digest), Q(address=address)
    failures = FailedSignIn.objects.filter(named | placed, made_at__gt=timezone.now() - WINDOW).aggregate(
        pair=Count("pk", filter=named & placed), name=Count("pk", filter=named), place=Count("pk", filter=placed)
    )
    if any(failures[kind] > most for kind, most in MOST_FAILURES.items()):
        attempt.delete()
        raise ValidationError(
            _("There were too many attempts. Wait a quarter of an hour, then try again."), "throttled"
        )


def forget_attempts(*, name: str, address: str) -> None:
    FailedSignIn.objects.filter(name_digest=digest_of(name.casefold()), address=address[:64]).delete()


def end_lockout(user: User) -> None:
    """For someone who has shown who they are by another way than their password."""
    names = filter(None, [user.username, user.email])
    FailedSignIn.objects.filter(name_digest__in=[digest_of(name.casefold()) for name in names]).delete()
