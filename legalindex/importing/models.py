"""Files on their way in, and rows that wait for an admin."""

import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from legalindex.indexing.models import Decision
from legalindex.jobs.models import Job
from legalindex.legislation.models import Content, Import
from legalindex.topics.models import Index

_WITHOUT_ENCODING = (".docx", ".doc", ".odt", ".rtf", ".pdf", ".xlsx", ".xls", ".ods")


class Upload(models.Model):
    """Files on their way in: read by the worker, previewed and corrected, then imported or discarded."""

    class State(models.TextChoices):
        READING = "reading", _("Being read")
        READY = "ready", _("Waiting for confirmation")
        IMPORTING = "importing", _("Being imported")
        DONE = "done", _("Imported")

    content = models.CharField(max_length=10, choices=Content)
    name = models.TextField()
    index = models.ForeignKey(Index, models.CASCADE, null=True, related_name="uploads")
    language = models.CharField(max_length=12, blank=True)
    # True for an act that judgments need: it joins the index, but only what they rule on is queued.
    excerpts_only = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.READING)
    # Until they are imported, the files are in the storage under this name, numbered as in `file_names`.
    folder = models.UUIDField(default=uuid.uuid4)
    file_names = models.JSONField(default=list)
    # What an admin chose: the encoding of its text files, and the fields of its table's `Layout`.
    encoding = models.CharField(max_length=20, blank=True, default="")
    table = models.JSONField(null=True)
    # What the admin had corrected in each code when the files were last read again.
    corrections = models.JSONField(default=dict)
    # If it is one spreadsheet, the name and the first rows of each sheet.
    sheets = models.JSONField(default=list)
    # A message for each file that could not be read.
    faults = models.JSONField(default=list)
    messages = models.JSONField(default=list)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    source = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])

    @property
    def is_busy(self) -> bool:
        return self.state in (self.State.READING, self.State.IMPORTING) and bool(self.job and self.job.is_open)

    @property
    def can_be_read_again(self) -> bool:
        return bool(self.file_names) and self.awaits_confirmation

    @property
    def may_have_encoding(self) -> bool:
        """Files of these kinds say themselves what their letters are."""
        return not all(name.lower().endswith(_WITHOUT_ENCODING) for name in self.file_names)

    @property
    def awaits_confirmation(self) -> bool:
        """It does again once its import has failed or was stopped."""
        return self.state == self.State.READY or (self.state == self.State.IMPORTING and not self.is_busy)


class Draft(models.Model):
    """One code or tree of an upload, as it was read and then corrected."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="drafts")
    position = models.PositiveIntegerField()
    content = models.JSONField()
    # Matches that the admin chose: for a provision's key, the id of the article that it continues, or null.
    matches = models.JSONField(default=dict)
    # What the list of an upload shows, so that it need not load every text.
    summary = models.JSONField(default=dict)
    left_out = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upload", "position"], name="one_draft_a_position")]


class OpenRow(models.Model):
    """A row of imported filings that was not filed, and waits for an admin."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="open_rows")
    # The fields of a `ParsedFiling`.
    cells = models.JSONField()
    digest = models.CharField(max_length=64, db_index=True)
    problem = models.TextField()
    # True if the row was understood, but an expert has decided otherwise.
    conflict = models.BooleanField(default=False)
    # Resolved or set aside. It is kept so that importing the file again does not bring it back.
    closed = models.BooleanField(default=False)
    # Later imports that had this row too. It waits here again once all of them are reversed.
    repeated_by = models.ManyToManyField(Import, related_name="+")


class RowConflict(models.Model):
    """An expert's decision that a row disagreed with."""

    row = models.ForeignKey(OpenRow, models.CASCADE, related_name="conflicts")
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="+")
