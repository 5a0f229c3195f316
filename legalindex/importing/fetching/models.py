from django.db import models

from legalindex.importing.models import Upload
from legalindex.legislation.models import Code


class Retrieval(models.Model):
    """One fetch of a code from an official source."""

    code = models.ForeignKey(Code, models.CASCADE, related_name="retrievals")
    source = models.CharField(max_length=20)
    identifier = models.TextField()
    address = models.TextField()
    # The day whose version was asked for.
    as_of = models.DateField()
    fetched_at = models.DateTimeField(auto_now_add=True)
    # What the source's terms ask those who show its texts to say.
    credit = models.TextField()


class Watch(models.Model):
    """A code that is fetched again each week. What differs waits for an admin, and is never imported unseen."""

    code = models.OneToOneField(Code, models.CASCADE, related_name="watch")
    checked_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    # The last amended text that was put before the admins, so that it is not put before them twice at once.
    digest = models.CharField(max_length=64, blank=True)
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="+")
