import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from legalindex.topics.models import Index, Topic


class Frequency(models.TextChoices):
    DAILY = "daily", _("Daily")
    WEEKLY = "weekly", _("Weekly")


class NamesSubject(models.Model):
    """An index, a topic in it, or an act."""

    index = models.ForeignKey(Index, models.CASCADE, null=True, related_name="+")
    topic = models.ForeignKey(Topic, models.CASCADE, null=True, related_name="+")
    # The act's id as text, so as to outlast an import that is reversed and repeated.
    code_key = models.TextField(blank=True)

    class Meta:
        abstract = True


class SignUp(NamesSubject):
    """A request to follow something. Anyone can type any address, so it has no effect until it is confirmed."""

    email = models.EmailField()
    frequency = models.CharField(max_length=10, choices=Frequency)
    language = models.CharField(max_length=12)
    secret = models.UUIDField(unique=True, default=uuid.uuid4)
    created_at = models.DateTimeField(default=timezone.now)


class Subscriber(models.Model):
    """A confirmed address. It gets one digest for all that it follows, and is deleted when it leaves."""

    email = models.EmailField(unique=True)
    frequency = models.CharField(max_length=10, choices=Frequency)
    language = models.CharField(max_length=12)
    # In every digest's links, to change what is followed or to leave.
    secret = models.UUIDField(unique=True, default=uuid.uuid4)
    due_at = models.DateTimeField(db_index=True)


class Follow(NamesSubject):
    subscriber = models.ForeignKey(Subscriber, models.CASCADE, related_name="follows")
    created_at = models.DateTimeField(default=timezone.now)
    # The ids of the amending editions that were still private then. They are news once they are published.
    private_editions = models.JSONField(default=list)


class Digest(models.Model):
    """Stored before it is sent, so that after a crash the same message is sent again, and no other."""

    subscriber = models.ForeignKey(Subscriber, models.CASCADE, related_name="digests")
    # The ids of its changes.
    changes = models.JSONField()
    # A hash of what each of them said. An edition that is reversed and imported again has changes with new ids.
    fingerprints = models.JSONField(default=list)
    message_id = models.UUIDField(default=uuid.uuid4)
    sent_at = models.DateTimeField(null=True)
