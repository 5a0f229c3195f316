from django.db import models
from django.utils import timezone


class CountedAction(models.Model):
    """One use of something that needs no account and is limited in rate."""

    # A digest of the limit's name and of whom it counts, so that no address is kept.
    key = models.CharField(max_length=64)
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["key", "made_at"])]
