from django.db import models

from legalindex.legislation.models import Code, Wording


class SearchText(models.Model):
    """A wording as search terms. Derived, so a backup leaves it out and `services.rebuild` makes it again.

    On SQLite a migration adds a full-text index over `terms`, which follows this table by itself.
    """

    wording = models.OneToOneField(Wording, models.CASCADE, primary_key=True, related_name="search_text")
    language = models.CharField(max_length=12)
    terms = models.TextField()


class SearchedCode(models.Model):
    """A code's articles in force, in the form in which a process loads them for ranking. Derived too."""

    code = models.OneToOneField(Code, models.CASCADE, primary_key=True, related_name="searched")
    # Random, and replaced with the rest, so that a process can tell that its copy is stale, even after a rollback.
    stamp = models.BigIntegerField()
    # Which model made `vectors`. Empty until they are computed, which leaves the stamp as it is.
    embedding_kind = models.TextField(blank=True)
    # The distinct words as they are spelled, between spaces.
    words = models.TextField()
    # The fields of `counts.TermCounts`.
    terms = models.TextField()
    articles = models.BinaryField()
    columns = models.BinaryField()
    counts = models.BinaryField()
    # The embedding of each of those articles in turn, as float16.
    vectors = models.BinaryField(default=b"")
