import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from legalindex.legislation.models import Article, Code
from legalindex.topics.models import Topic


class Selection(models.Model):
    """A reader's own list of topics, acts and articles, such as the rules that apply to one company."""

    name = models.CharField(max_length=120)
    # Whoever has the token may read it, and whoever has the key may change it.
    token = models.UUIDField(unique=True, default=uuid.uuid4)
    key = models.UUIDField(unique=True, default=uuid.uuid4)
    # Empty for a visitor's, whose browser keeps the key.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="selections")
    # When it was made, or last marked as checked.
    checked_at = models.DateTimeField(default=timezone.now)
    # The ids of the changes that have been marked as checked.
    checked_changes = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("selection", args=[self.token])


class SelectionItem(models.Model):
    """One of topic, code and article is set, or none once it has been removed from the site. The note stays."""

    selection = models.ForeignKey(Selection, models.CASCADE, related_name="items")
    topic = models.ForeignKey(Topic, models.SET_NULL, null=True, related_name="+")
    code = models.ForeignKey(Code, models.SET_NULL, null=True, related_name="+")
    article = models.ForeignKey(Article, models.SET_NULL, null=True, related_name="+")
    note = models.TextField(blank=True)
    # What it was called when it was selected, if visitors could read it then. Shown once it has been removed.
    public_title = models.TextField(blank=True)
    # The selection's `checked_at` when it was added. Its earlier changes are no news.
    watched_since = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["selection", "topic"], name="a_topic_is_selected_once"),
            models.UniqueConstraint(fields=["selection", "code"], name="a_code_is_selected_once"),
            models.UniqueConstraint(fields=["selection", "article"], name="an_article_is_selected_once"),
        ]

    @property
    def is_removed(self) -> bool:
        return not (self.topic_id or self.code_id or self.article_id)
