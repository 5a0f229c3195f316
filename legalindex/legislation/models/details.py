from django.db import models

from legalindex.legislation.models.codes import Code, Edition
from legalindex.legislation.models.imports import Import


class Statement(models.Model):
    """What one file said about an act, or an admin entered. `details.py` derives the act's own columns from these."""

    code = models.ForeignKey(Code, models.CASCADE, related_name="statements")
    # The edition that the file held. What it said is as private as that edition.
    edition = models.ForeignKey(Edition, models.CASCADE, null=True, related_name="statements")
    # Empty for an admin's entry.
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="statements")
    # By the name of a column of `Code`, with days as ISO text. Only an admin's entry has empty values.
    values = models.JSONField()
