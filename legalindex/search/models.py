from django.db import models

from legalindex.legislation.models import Wording


class SearchText(models.Model):
    """A wording as search terms. Derived, so a backup leaves it out and `services.rebuild` makes it again.

    A migration adds each database's own full-text index over `terms`, which follows this table by itself.
    """

    wording = models.OneToOneField(Wording, models.CASCADE, primary_key=True, related_name="search_text")
    language = models.CharField(max_length=12)
    terms = models.TextField()
