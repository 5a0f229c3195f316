import datetime

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from legalindex.citations.numbers import written
from legalindex.indexing.filing.parts import named_paragraph
from legalindex.indexing.models import Unit
from legalindex.legislation.models import Code, Placement
from legalindex.topics.models import Index


class Judgment(models.Model):
    class Problem(models.TextChoices):
        NO_RULING = "no_ruling", _("No ruling was found in this text")
        NO_DECISION = "no_decision", _("No decision was recognised in this ruling")
        INCOMPLETE = "incomplete", _("A decision names no provision that was recognised")

    class Kind(models.TextChoices):
        JUDGMENT = "judgment"
        ORDER = "order"

    key = models.TextField(unique=True)
    # Empty where the file did not say. The Court numbers both kinds in one series.
    kind = models.CharField(max_length=8, choices=Kind, blank=True, default="")
    year = models.PositiveSmallIntegerField()
    number = models.PositiveIntegerField()
    decided = models.DateField(null=True)
    # The operative part. The decisions' offsets count its characters.
    ruling = models.TextField(blank=True)
    # The whole judgment, which names private parties and is never published.
    text = models.TextField(blank=True)
    # Of what the file gave, so that importing it again changes nothing.
    digest = models.CharField(max_length=64)
    problem = models.CharField(max_length=12, choices=Problem, blank=True)
    published = models.BooleanField(default=False)
    # Once an expert has checked it, no import changes it.
    checked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    # Counts corrections, so that a stale form cannot overwrite a newer one.
    revision = models.PositiveIntegerField(default=0)
    # The indexes in which its objects are to be filed.
    filed_in = models.ManyToManyField(Index, related_name="judgments")
    # Those of them in which it opens no private code, since its citations are the word of someone who may not open one.
    confined_in = models.ManyToManyField(Index, related_name="confined_judgments")

    class Meta:
        indexes = [models.Index(fields=["-year", "-number"])]

    def __str__(self) -> str:
        names = {"judgment": _("Judgment %(number)s of %(year)s"), "order": _("Order %(number)s of %(year)s")}
        name = names.get(self.kind, _("Constitutional Court, no. %(number)s of %(year)s"))
        return name % {"number": self.number, "year": self.year}

    def get_absolute_url(self) -> str:
        return reverse("judgment", args=[self.key])

    @property
    def day(self) -> datetime.date:
        return self.decided or datetime.date(self.year, 12, 31)

    @property
    def official_address(self) -> str:
        return f"https://www.cortecostituzionale.it/scheda-pronuncia/{self.year}/{self.number}"


class CourtDecision(models.Model):
    """One thing that a ruling declares, and the passage in which it does."""

    class Type(models.TextChoices):
        UNCONSTITUTIONAL = "unconstitutional", _("Unconstitutional")
        UNFOUNDED = "unfounded", _("Unfounded")
        MANIFESTLY_UNFOUNDED = "manifestly_unfounded", _("Manifestly unfounded")
        INADMISSIBLE = "inadmissible", _("Inadmissible")
        MANIFESTLY_INADMISSIBLE = "manifestly_inadmissible", _("Manifestly inadmissible")
        MOOT = "moot", _("No longer in dispute")
        EXTINGUISHED = "extinguished", _("Proceedings extinguished")
        RETURNED = "returned", _("Returned to the referring court")
        CONFLICT = "conflict", _("Conflict of powers decided")
        ADMISSIBLE = "admissible", _("Admissible")
        OTHER = "other", _("Other")

    judgment = models.ForeignKey(Judgment, models.CASCADE, related_name="decisions")
    type = models.CharField(max_length=30, choices=Type)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    class Meta:
        ordering = ["pk"]


class RuledProvision(models.Model):
    """A provision that a decision rules on (an object), or tests one against (a parameter)."""

    class Role(models.TextChoices):
        OBJECT = "object"
        PARAMETER = "parameter"

    decision = models.ForeignKey(CourtDecision, models.CASCADE, related_name="provisions")
    role = models.CharField(max_length=10, choices=Role)
    source_type = models.TextField(blank=True)
    number = models.TextField(blank=True)
    year = models.TextField(blank=True)
    region = models.TextField(blank=True)
    article = models.TextField(blank=True)
    paragraph = models.TextField(blank=True)
    # The lettered points that are cited, separated by spaces.
    letters = models.TextField(blank=True, default="")
    # A whole act that only converted, amended or repealed what is ruled on. It is neither wanted nor filed.
    incidental = models.BooleanField(default=False)
    # Both are 0 for one that an expert added.
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)
    # The fields of a `citations.cited.Act`, its name in words, and the key under which the library would have it.
    act = models.JSONField()
    act_name = models.TextField()
    lookup = models.TextField(db_index=True)
    # Set once the library has the act as it stood when it was judged; the placement, if it has the article too.
    code = models.ForeignKey(Code, models.SET_NULL, null=True, related_name="ruled_on")
    placement = models.ForeignKey(Placement, models.SET_NULL, null=True, related_name="ruled_on")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        """A citation that the grammar reads back."""
        letters = ", ".join(f"{letter})" for letter in self.letters.split())
        points = letters and f"{'lettere' if ',' in letters else 'lettera'} {letters}"
        return ", ".join(filter(None, [self.place, points, self.act_name]))

    @property
    def lacks_paragraph(self) -> bool:
        """The library has its article, but no paragraph with that label, so the whole article stands in for it."""
        if not (self.placement and self.paragraph):
            return False
        return named_paragraph(self.placement.wording.text, self.paragraph) is None

    @property
    def place(self) -> str:
        """Where in its act. Empty for the whole act."""
        parts = {"art.": self.article, "comma": self.paragraph}
        return ", ".join(f"{word} {written(number)}" for word, number in parts.items() if number)


class Excerpt(models.Model):
    """The unit in which an index files an object."""

    provision = models.ForeignKey(RuledProvision, models.CASCADE, related_name="excerpts")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="excerpts")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["provision", "unit"], name="one_excerpt_a_unit")]
