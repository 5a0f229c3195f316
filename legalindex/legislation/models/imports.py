from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from legalindex.topics.models import Index


class Content(models.TextChoices):
    CODES = "codes", _("Legislation")
    TOPICS = "topics", _("Topics")
    FILINGS = "filings", _("Filings")


class Import(models.Model):
    """One file or batch brought in. What it brought points back here, so that it can be reversed."""

    content = models.CharField(max_length=10, choices=Content, default=Content.CODES)
    file_name = models.TextField()
    # Empty for an import into the library alone.
    index = models.ForeignKey(Index, models.SET_NULL, null=True, related_name="imports")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # What the user was told.
    messages = models.JSONField(default=list)
    # What it overwrote and a reversal puts back: "tree_edit" is the entry in a tree's log.
    overwritten = models.JSONField(default=dict)
    # True while it is the reason that its index files under topics with subtopics. A reversal then ends that.
    allows_branches = models.BooleanField(default=False)
    reversed_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])
