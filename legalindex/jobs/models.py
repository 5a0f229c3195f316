from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from legalindex.jobs.kinds import KINDS
from legalindex.topics.models import Index


class Job(models.Model):
    """The record of a piece of background work. A Celery message carries nothing but its id."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    kind = models.CharField(max_length=50)
    queue = models.CharField(max_length=10)
    arguments = models.JSONField(default=dict)
    # A digest of the kind and arguments. Equal requests share one waiting job, and run one at a time.
    key = models.CharField(max_length=64)
    index = models.ForeignKey(Index, models.CASCADE, null=True, related_name="+", db_index=False)
    requested_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    # The language of whoever asked, for the messages.
    language = models.CharField(max_length=12, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    progress = models.FloatField(default=0)
    # What the handler returned. The job's page shows "messages" and offers a link to "next".
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    attempt = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    due_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key", "state"], condition=Q(state__in=["waiting", "running"]), name="one_open_job_a_key"
            )
        ]
        indexes = [
            models.Index(fields=["state", "queue"]),
            models.Index(fields=["key", "state"]),
            models.Index(fields=["index", "kind"]),
        ]

    @property
    def label(self) -> str:
        return str(KINDS[self.kind].label) if self.kind in KINDS else self.kind

    @property
    def is_under_way(self) -> bool:
        """Open, and not put off until later."""
        return self.is_open and self.due_at <= timezone.now()

    @property
    def is_open(self) -> bool:
        return self.state in (self.State.WAITING, self.State.RUNNING)
