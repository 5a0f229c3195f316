"""Limits on what someone without an account can make the site store or send. They hold across processes."""

from dataclasses import dataclass
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from legalindex.publishing.models import CountedAction

WINDOW = timedelta(hours=1)


@dataclass(frozen=True)
class HourlyLimit:
    name: str
    most: int

    def count(self, whom: str) -> None:
        """Refuses past the limit. Call it outside a transaction, so that parallel requests see each other."""
        key = salted_hmac(self.name, whom, algorithm="sha256").hexdigest()
        action = CountedAction.objects.create(key=key)
        if CountedAction.objects.filter(key=key, made_at__gt=timezone.now() - WINDOW).count() > self.most:
            action.delete()
            message = _("This can be done %(most)d times an hour, and that limit is reached. Try again later.")
            raise ValidationError(message % {"most": self.most}, "hourly_limit")


def forget_old_actions() -> None:
    CountedAction.objects.filter(made_at__lt=timezone.now() - WINDOW).delete()
