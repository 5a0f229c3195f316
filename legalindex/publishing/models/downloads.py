import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from legalindex.jobs.models import Job


class PreparedDownload(models.Model):
    """A file that is too large to make while a reader waits. It is kept for a day."""

    token = models.UUIDField(unique=True, default=uuid.uuid4)
    # The fields of `exporting.outlines.Wanted`.
    wanted = models.JSONField()
    format = models.CharField(max_length=10)
    # Whose view of the site it has, and the only one who may fetch it. Empty for a visitor's.
    viewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # The ids of the editions that it quotes, so that it is not handed out once one of them is withdrawn.
    editions = models.JSONField(default=list)
    # From `Extract.contents`, for the same reason: an act may leave an index, or an index be made private.
    contents = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
