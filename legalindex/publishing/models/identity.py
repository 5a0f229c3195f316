from django.db import models

DEFAULT_NAME = "legalindex"


class SiteIdentity(models.Model):
    """Who publishes the site. There is one row at most, and none until an admin sets something."""

    ONLY_ID = 1

    name = models.CharField(max_length=100, default=DEFAULT_NAME)
    # As "#1d4e7a", or empty for the built-in colour.
    accent = models.CharField(max_length=7, blank=True)
    # A PNG that the site encoded itself, never the uploaded bytes.
    logo = models.BinaryField(default=b"")
    logo_digest = models.CharField(max_length=16, blank=True)
    # These five are Markdown. A footer page exists while it has a text.
    introduction = models.TextField(blank=True)
    contact = models.TextField(blank=True)
    disclaimer = models.TextField(blank=True)
    privacy = models.TextField(blank=True)
    accessibility = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_named(self) -> bool:
        return self.name != DEFAULT_NAME
