"""The audit log."""

from django.db import models

from legalindex.accounts.models import User
from legalindex.topics.models import Index


class AuditEntry(models.Model):
    """Append-only: who did what to people, access and the library. Decisions and tree edits have logs of their own."""

    made_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    action = models.CharField(max_length=100)
    subject = models.TextField(blank=True)
    index = models.ForeignKey(Index, models.SET_NULL, null=True, related_name="+")
