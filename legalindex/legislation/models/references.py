from django.db import models

from legalindex.legislation.models.codes import Article, Code, Wording


class Reference(models.Model):
    """A span of a wording that cites something, and its target once that is in the library."""

    wording = models.ForeignKey(Wording, models.CASCADE, related_name="references")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    citation = models.JSONField()
    target_code = models.ForeignKey(Code, models.SET_NULL, null=True, related_name="cited_by")
    target_article = models.ForeignKey(Article, models.SET_NULL, null=True, related_name="cited_by")
