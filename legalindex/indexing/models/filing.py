import datetime
import re
import uuid
from contextlib import suppress
from typing import Any, NamedTuple

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from legalindex.legislation.models import Article, Code, Edition, Import, Placement, Wording
from legalindex.topics.models import Index, Topic


class Origin(models.TextChoices):
    EXPERT = "expert", _("Decided by an expert")
    IMPORTED = "imported", _("Imported")
    MACHINE = "machine", _("Filed by the machine, not yet checked")


class Part(NamedTuple):
    """What tells apart the units of one article. Exports and the API write it as text, such as "2@2010-01-01"."""

    paragraph: str = ""
    as_of: datetime.date | None = None
    serial: int = 0

    def __str__(self) -> str:
        dated = f"@{self.as_of}" if self.as_of else ""
        return f"{self.paragraph}{dated}.{self.serial}" if self.serial else f"{self.paragraph}{dated}"

    @classmethod
    def parse(cls, text: str) -> "Part":
        """Text in another form is taken for a paragraph's label, which no unit has."""
        if dated := re.fullmatch(r"([^@]*)@(\d{4}-\d\d-\d\d)(?:\.(\d{1,18}))?", text):
            with suppress(ValueError):
                return cls(dated[1], datetime.date.fromisoformat(dated[2]), int(dated[3] or 0))
        return cls(text)


# The columns of a unit that `address` takes.
ADDRESS_COLUMNS = ("code__key", "placement__key", *Part._fields)


def address(code: str, article: str | None, *part: Any) -> dict[str, str | None]:
    return {"code": code, "article": article} | ({"part": str(Part(*part))} if any(part) else {})


def _where_set(table: str, *names: str) -> list[models.Index]:
    """Indexes for columns that are nearly always empty. The empty rows stay out, so writing them costs less."""
    return [models.Index(fields=[n], condition=Q(**{f"{n}__isnull": False}), name=f"{table}_by_{n}") for n in names]


class Unit(models.Model):
    """What is filed in an index: a whole code, an article or annex, or a part of one."""

    class Recheck(models.TextChoices):
        AMENDED = "amended", _("The wording has changed")
        TREE = "tree", _("Its topic was split, retired or given subtopics")
        REVERSED = "reversed", _("Some of its topics came from an import that was reversed")
        SECOND_LOOK = "second-look", _("Sent for a second look")
        RETURNED = "returned", _("Back from the inbox")
        PARTIAL = "partial", _("It was ticked for a topic, and may have others")

    class Stage(models.IntegerChoices):
        SETTLED = 0, _("Decided")
        SENT_BACK = 1, _("To be checked again")
        UNDECIDED = 2, _("Waiting")
        DOUBLE_REVIEW = 3, _("In double review")
        INBOX = 4, _("In the inbox")
        # Repealed, or filed through its paragraphs.
        OUT = 5, _("Not to be filed")

    index = models.ForeignKey(Index, models.CASCADE, related_name="units", db_index=False)
    code = models.ForeignKey(Code, models.CASCADE, related_name="units")
    # Both are empty for a whole code. The placement is the article's latest.
    article = models.ForeignKey(Article, models.CASCADE, null=True, related_name="units")
    placement = models.ForeignKey(Placement, models.CASCADE, null=True, related_name="units")
    # The placement's position, copied so that the queue finds the next in reading order from one database index.
    position = models.PositiveIntegerField(default=0)
    # For a paragraph: its address ("2", "3bis", "2-a"), and its span in the placement's text.
    paragraph = models.TextField(blank=True)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    # True for an article whose paragraphs are filed in its stead. Topics that it already had stay.
    divided = models.BooleanField(default=False)
    # True for an excerpt, which stays at its placement whatever editions follow.
    pinned = models.BooleanField(default=False)
    # For an excerpt that could be taken for another unit: the day of its edition, and a number if that is not enough.
    as_of = models.DateField(null=True)
    serial = models.PositiveBigIntegerField(default=0)
    # False once repealed: it leaves the queue and the index, and keeps its history.
    live = models.BooleanField(default=True)
    # The import that split this article, if one did. Its reversal joins the paragraphs again.
    divided_by = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="+", db_index=False)

    # These four are derived from the facts, and only `writer.py` sets them. First, the decision that stands.
    decision = models.ForeignKey("Decision", models.SET_NULL, null=True, related_name="+")
    # An answer in double review that waits for a second one, or for a ruling.
    pending = models.ForeignKey("Decision", models.SET_NULL, null=True, related_name="+", db_index=False)
    stage = models.IntegerField(default=Stage.UNDECIDED.value)
    # Why a unit is back in the queue. Its entries stay until it is decided again.
    recheck = models.CharField(max_length=12, choices=Recheck, blank=True)

    # The lease is on this row, so that one conditional update both checks that the unit is free and takes it.
    leased_to = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    leased_until = models.DateTimeField(null=True)
    leased_for_audit = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                *(F("index"), F("article"), F("paragraph"), Coalesce("as_of", datetime.date.min), F("serial")),
                condition=Q(paragraph="") | Q(live=True),
                name="one_unit_a_part",
            ),
            models.UniqueConstraint(fields=["index", "code"], condition=Q(article=None), name="one_unit_a_code"),
        ]
        indexes = [
            models.Index(fields=["index", "code", "stage"]),
            models.Index(fields=["index", "stage", "code", "position", "start"]),
            models.Index(fields=["index"], condition=Q(live=False), name="units_not_live"),
            *_where_set("unit", "divided_by", "pending", "leased_to"),
        ]

    def __str__(self) -> str:
        name = str(self.placement or self.code)
        if self.paragraph:
            name = gettext("%(article)s, paragraph %(part)s") % {"article": name, "part": self.paragraph}
        if self.as_of:
            name = gettext("%(unit)s, as of %(date)s") % {"unit": name, "date": self.as_of}
        return name

    def get_absolute_url(self) -> str:
        if self.pinned and self.placement and self.placement.edition_id != self.code.edition_id:
            # What was filed is this wording, not today's.
            return f"{reverse('article-page', args=[self.placement.article_id])}?edition={self.placement.edition_id}"
        return (self.placement or self.code).get_absolute_url()

    @property
    def address(self) -> dict[str, str | None]:
        """How exports and the API name this unit."""
        return address(self.code.key, self.placement.key if self.placement else None, *self.part)

    @property
    def part(self) -> Part:
        return Part(self.paragraph, self.as_of, self.serial)

    @property
    def stage_label(self) -> str:
        return str(self.Stage(self.stage).label)

    @property
    def in_inbox(self) -> bool:
        return self.stage == self.Stage.INBOX

    @property
    def latest_decision_id(self) -> int | None:
        """A flag or a request records this, so that it is known to come after it, whatever the clocks say."""
        return max(filter(None, [self.decision_id, self.pending_id]), default=None)

    @property
    def is_leased(self) -> bool:
        return bool(self.leased_to_id and self.leased_until and self.leased_until > timezone.now())

    @property
    def revision(self) -> str:
        """Changes with the unit's text or answers, so that a decision made on a stale screen can be refused."""
        text = self.placement.wording_id if self.placement else self.code.edition_id
        return f"{text}.{self.decision_id or 0}.{self.pending_id or 0}"


class Decision(models.Model):
    """Append-only. A correction is a later decision, and an undo is a row that names the one it takes back.

    Every imported row is one too, whether or not it changed anything. Reversing its import undoes it.
    """

    class Mode(models.TextChoices):
        DESK = "desk", _("At the desk")
        AUDIT = "audit", _("Spot check")
        BULK = "bulk", _("With others in one step")
        # It keeps the topics of the decision before it without reviewing them, and so that one's text and recheck too.
        ADDITION = "addition", _("One topic added")
        API = "api", _("Through the API")
        RULING = "ruling", _("Ruling after double review")

    unit = models.ForeignKey(Unit, models.PROTECT, related_name="decisions")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.EXPERT)
    # Empty for imported decisions and for undos.
    mode = models.CharField(max_length=10, choices=Mode, blank=True)
    expert = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="decisions", db_index=False
    )
    source = models.ForeignKey(Import, models.PROTECT, null=True, related_name="decisions")
    # For imported filings: the person that the file names.
    author = models.TextField(blank=True)
    note = models.TextField(blank=True)
    made_at = models.DateTimeField(default=timezone.now)
    # What was read: a wording, with a span for a paragraph; or the edition of a whole code.
    wording = models.ForeignKey(Wording, models.PROTECT, null=True, related_name="+")
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    edition = models.ForeignKey(Edition, models.SET_NULL, null=True, related_name="+", db_index=False)
    # Topic ids, as chosen at the time; none means "no topic". Later merges are followed when entries are derived.
    topics = models.JSONField(default=list)
    # A copy of the shortlist that was on offer (or hidden, in an audit), and the number of the model that made it.
    shortlist = models.JSONField(default=list)
    model_number = models.PositiveIntegerField(null=True)
    # Whether the topics are exactly those that came ticked. Empty if no shortlist was in sight.
    kept_ticks = models.BooleanField(null=True)
    # False for the first answer of a double review, and for a second that differs: neither enters the index.
    binding = models.BooleanField(default=True)
    first_answer = models.ForeignKey("self", models.PROTECT, null=True, related_name="second_answers", db_index=False)
    # Why it still has to be checked: an imported file said so, or the expert was asked about one topic only.
    recheck = models.CharField(max_length=12, choices=Unit.Recheck, blank=True)
    # Chosen by the client, so that a double click or a retry makes one decision.
    token = models.UUIDField(unique=True, default=uuid.uuid4)
    # Shared by the decisions made in one step, which one undo takes back.
    batch = models.UUIDField(null=True)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    class Meta:
        indexes = [
            models.Index(fields=["expert", "-id"]),
            models.Index(fields=["mode", "-id"]),
            *_where_set("decision", "edition", "first_answer", "batch"),
        ]


class ProvisionalFiling(models.Model):
    """The topics that the machine is sure enough of. They show in the index while the unit has no decision."""

    unit = models.OneToOneField(Unit, models.CASCADE, primary_key=True, related_name="+")
    topics = models.JSONField()
    made_at = models.DateTimeField(default=timezone.now)


class IndexEntry(models.Model):
    """A live unit under a topic today. Only `writer.py` writes these, in the transaction that changes the facts."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="entries", db_index=False)
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="entries")
    origin = models.CharField(max_length=10, choices=Origin)
    filed_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["unit", "topic"], name="filed_once")]
        indexes = [models.Index(fields=["unit"], condition=Q(origin="machine"), name="filed_by_the_machine")]


class EntriesVersion(models.Model):
    """Replaced together with a code's entries in an index, so that a process can tell when its copy is stale."""

    index = models.ForeignKey(Index, models.CASCADE, related_name="+", db_index=False)
    code = models.ForeignKey(Code, models.CASCADE, related_name="+")
    # Random, so that no version comes back after a rollback or a restore.
    version = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["index", "code"], name="one_entries_version_a_code")]


class Shortlist(models.Model):
    """The model's proposal for a unit. Nothing points here, so it is cheap to replace."""

    unit = models.OneToOneField(Unit, models.CASCADE, primary_key=True, related_name="shortlist")
    index = models.ForeignKey(Index, models.CASCADE, related_name="+", db_index=False)
    # Best first: {"id": the topic's key, "score": its probability, "ticked": whether it comes ticked}.
    suggestions = models.JSONField()
    # The key of the first suggestion, for the queue's topic filter. `save_shortlists` fills it in.
    best = models.TextField(blank=True)
    model_number = models.PositiveIntegerField()
    priority = models.FloatField()
    confidence = models.FloatField()

    class Meta:
        indexes = [
            models.Index(fields=["index", "-priority", "best"]),
            models.Index(fields=["index", "-confidence", "best"]),
        ]
