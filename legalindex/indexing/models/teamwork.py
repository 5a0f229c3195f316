from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from legalindex.indexing.models.filing import Decision, Unit
from legalindex.legislation.models import Code
from legalindex.prepared import Argument, prepared
from legalindex.topics.models import Index, Topic


class ReviewSettings(models.Model):
    """How an index is reviewed. An index without a row has these defaults."""

    index = models.OneToOneField(Index, models.CASCADE, primary_key=True, related_name="+")
    audit_percent = models.PositiveSmallIntegerField(default=5)
    double_percent = models.PositiveSmallIntegerField(default=0)
    # The precision that provisional filing must keep. Empty means that it is off.
    provisional_percent = models.PositiveSmallIntegerField(null=True)
    # The lowest score that is filed provisionally today. Empty while the audit does not support the precision.
    provisional_threshold = models.FloatField(null=True)
    # Ids of the codes from which provisional entries were withdrawn.
    withheld_codes = models.JSONField(default=list)

    @classmethod
    def of(cls, index: Index) -> "ReviewSettings":
        return next(iter(_settings_of(index.pk)), None) or cls(index=index)


@prepared
def _settings_of(index_id: Argument) -> models.QuerySet[ReviewSettings]:
    return ReviewSettings.objects.filter(index=index_id)


class Assignment(models.Model):
    """The queue gives an assigned code to its experts first, and to others only if they ask for it."""

    index = models.ForeignKey(Index, models.CASCADE, related_name="assignments", db_index=False)
    code = models.ForeignKey(Code, models.CASCADE, related_name="+")
    expert = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["index", "code", "expert"], name="assigned_once")]


class Referral(models.Model):
    """A question about a unit. It keeps the unit in the inbox until it is answered, or the unit is decided."""

    class Kind(models.TextChoices):
        SKIPPED = "skipped", _("Skipped")
        FLAGGED = "flagged", _("Flagged")
        PROPOSED = "proposed", _("New topic proposed")

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="referrals")
    kind = models.CharField(max_length=10, choices=Kind)
    comment = models.TextField(blank=True)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    # Chosen by the client, like a decision's.
    token = models.UUIDField(unique=True)
    # The unit's latest decision when this was asked. A later one deals with it, unless that is undone.
    asked_after = models.ForeignKey(Decision, models.CASCADE, null=True, related_name="+")
    withdrawn_at = models.DateTimeField(null=True)
    # An answer may have no text: it then only sends the unit back to the queue.
    answer = models.TextField(blank=True)
    resolved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    resolved_at = models.DateTimeField(null=True)
    answered_after = models.ForeignKey(Decision, models.CASCADE, null=True, related_name="+")
    # When the person who asked was shown the answer.
    answer_seen_at = models.DateTimeField(null=True)
    # Derived by `writer.py`: whether it is in the inbox.
    is_open = models.BooleanField(default=False)


class SecondLook(models.Model):
    """A request that another expert checks a unit. Any later answer of an expert meets it."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="second_looks")
    asked_after = models.ForeignKey(Decision, models.CASCADE, related_name="+")
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)


class Waiver(models.Model):
    """An admin let a first answer in double review stand without a second. It remains its expert's decision."""

    decision = models.OneToOneField(Decision, models.CASCADE, primary_key=True, related_name="waiver")
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)


class TopicProposal(models.Model):
    """A topic that an expert missed. Its referral says who, when, why and for which unit."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        ACCEPTED = "accepted", _("Accepted")
        DECLINED = "declined", _("Declined")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    index = models.ForeignKey(Index, models.CASCADE, related_name="topic_proposals")
    referral = models.OneToOneField(Referral, models.CASCADE, related_name="proposal")
    label = models.TextField()
    parent = models.ForeignKey(Topic, models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # The topic that an admin made for it, or pointed to.
    topic = models.ForeignKey(Topic, models.SET_NULL, null=True, related_name="+")


class Doubt(models.Model):
    """A decision that a model trained without it would not have made. Each training replaces these."""

    decision = models.OneToOneField(Decision, models.CASCADE, primary_key=True, related_name="+")
    index = models.ForeignKey(Index, models.CASCADE, related_name="doubts")
    # From 0 to 1.
    strength = models.FloatField()
    # That model's shortlist, in the form of `Shortlist.suggestions`.
    suggestions = models.JSONField()
