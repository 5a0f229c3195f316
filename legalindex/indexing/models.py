import uuid

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from legalindex.legislation.models import Article, Code, Import, Placement, Wording
from legalindex.topics.models import Index, Topic


class Origin(models.TextChoices):
    EXPERT = "expert", _("Decided by an expert")
    IMPORTED = "imported", _("Imported")
    MACHINE = "machine", _("Filed by the machine, not yet checked")


class Unit(models.Model):
    """What is filed in an index: a whole code, an article or annex, or a part of one."""

    class Recheck(models.TextChoices):
        AMENDED = "amended", _("The wording has changed")
        TREE = "tree", _("Its topic was split, retired or given subtopics")
        SECOND_LOOK = "second-look", _("Sent for a second look")

    index = models.ForeignKey(Index, models.CASCADE, related_name="units", db_index=False)
    code = models.ForeignKey(Code, models.CASCADE, related_name="units")
    # Both are empty for a whole code. The placement is the article's latest.
    article = models.ForeignKey(Article, models.CASCADE, null=True, related_name="units")
    placement = models.ForeignKey(Placement, models.CASCADE, null=True, related_name="units")
    part = models.TextField(blank=True)
    # False once repealed: it leaves the queue and the index, and keeps its history.
    live = models.BooleanField(default=True)
    # The decision that stands, derived like the index entries. Empty means undecided.
    decision = models.ForeignKey("Decision", models.SET_NULL, null=True, related_name="+")
    # Why a decided unit is back in the queue. Its entries stay until it is decided again.
    recheck = models.CharField(max_length=12, choices=Recheck, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["index", "article", "part"], name="one_unit_a_part"),
            models.UniqueConstraint(fields=["index", "code"], condition=Q(article=None), name="one_unit_a_code"),
        ]
        indexes = [models.Index(fields=["index", "code"]), models.Index(fields=["index", "decision"])]

    def __str__(self) -> str:
        return str(self.placement or self.code)

    def get_absolute_url(self) -> str:
        return (self.placement or self.code).get_absolute_url()

    @property
    def address(self) -> dict[str, str | None]:
        """How exports and the API name this unit."""
        address = {"code": self.code.key, "article": self.placement.key if self.placement else None}
        return address | {"part": self.part} if self.part else address


class Decision(models.Model):
    """Append-only. A correction is a later decision, and an undo is a row that names the one it takes back."""

    unit = models.ForeignKey(Unit, models.PROTECT, related_name="decisions")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.EXPERT)
    expert = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="decisions")
    source = models.ForeignKey(Import, models.PROTECT, null=True, related_name="decisions")
    # For imported filings: the person that the file names.
    author = models.TextField(blank=True)
    note = models.TextField(blank=True)
    made_at = models.DateTimeField(default=timezone.now)
    wording = models.ForeignKey(Wording, models.PROTECT, null=True, related_name="+")
    # Topic ids, as chosen at the time; none means "no topic". Later merges are followed when entries are derived.
    topics = models.JSONField(default=list)
    # A copy of the shortlist that was on offer, and the number of the model that made it.
    shortlist = models.JSONField(default=list)
    model_number = models.PositiveIntegerField(null=True)
    # Chosen by the client, so that a double click or a retry makes one decision.
    token = models.UUIDField(unique=True, default=uuid.uuid4)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")


class IndexEntry(models.Model):
    """A unit under a topic today. Derived from the decisions, in their transaction."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="entries", db_index=False)
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="entries")
    origin = models.CharField(max_length=10, choices=Origin)
    filed_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["unit", "topic"], name="filed_once")]


class Shortlist(models.Model):
    """The model's proposal for a unit. Nothing points here, so it is cheap to replace."""

    unit = models.OneToOneField(Unit, models.CASCADE, primary_key=True, related_name="shortlist")
    index = models.ForeignKey(Index, models.CASCADE, related_name="+", db_index=False)
    # Best first: {"id": the topic's key, "score": its probability, "ticked": whether it comes ticked}.
    suggestions = models.JSONField()
    model_number = models.PositiveIntegerField()
    priority = models.FloatField()
    confidence = models.FloatField()

    class Meta:
        indexes = [models.Index(fields=["index", "-priority"]), models.Index(fields=["index", "-confidence"])]
