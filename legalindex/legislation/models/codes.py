import datetime

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from legalindex.legislation.models.imports import Import
from legalindex.topics.models import Index


class Code(models.Model):
    """An act, through all its editions. `details.py` derives its names, its repeal and its catalogue record."""

    key = models.TextField(unique=True)
    title = models.TextField()
    language = models.CharField(max_length=12, blank=True)
    jurisdiction = models.TextField(blank=True)
    aliases = models.JSONField(default=list)
    # Such as "Act", "Decree" or "By-law".
    act_type = models.TextField(blank=True, default="")
    authority = models.TextField(blank=True, default="")
    # The day on which the act was made, which is not the day from which any edition of it applies.
    act_date = models.DateField(null=True)
    official_link = models.TextField(blank=True, default="")
    summary = models.TextField(blank=True, default="")
    published = models.BooleanField(default=False)
    indexes = models.ManyToManyField(Index, through="IndexedCode", related_name="codes")
    edition = models.OneToOneField("Edition", models.SET_NULL, null=True, related_name="+")
    repealed_on = models.DateField(null=True)
    # True from that day on. The code stays readable, but leaves every index.
    repealed = models.BooleanField(default=False)
    # The next day on which another edition or the repeal takes effect.
    changes_on = models.DateField(null=True, db_index=True)
    # True while its import is unfinished. See `importing/unfinished.py`.
    arriving = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(arriving=True), name="codes_arriving")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("code", args=[self.key])


class StandingEditions(models.Manager["Edition"]):
    def get_queryset(self) -> models.QuerySet["Edition"]:
        return super().get_queryset().filter(reversed=False)


class Edition(models.Model):
    """Editions follow each other by `in_force_from`, then by id."""

    code = models.ForeignKey(Code, models.CASCADE, related_name="editions")
    title = models.TextField()
    in_force_from = models.DateField()
    # False where the day is unknown. `in_force_from` is then only the latest day that it can be: that of the import,
    # or that of the edition which followed. Show readers `day`.
    dated = models.BooleanField()
    # For one that is not dated: its source gave it as the text of `in_force_from`, so it never moves from that day.
    applied_then = models.BooleanField(default=False)
    # The edition that its changes were recorded against.
    follows = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # Only some of the act's articles were given, such as those that a judgment ruled on.
    partial = models.BooleanField(default=False)
    # Some of its text was recognised from scanned pages.
    recognised = models.BooleanField(default=False)
    published = models.BooleanField(default=True)
    # True while it is private only because it is not yet in force. It is published on its day at the latest.
    embargoed = models.BooleanField(default=False)
    # Whether the admins have been told that this day is near.
    reminded = models.BooleanField(default=False)
    digest = models.CharField(max_length=64)
    # Of its file as that was read, if an admin corrected it before the import.
    file_digest = models.CharField(max_length=64, blank=True, default="")
    source = models.ForeignKey(Import, models.PROTECT, related_name="editions")
    # Later imports that had this very text. It stays until all of them are reversed.
    repeated_by = models.ManyToManyField(Import, related_name="repeated_editions")
    # The topics that its file gave, until it takes force: [import id, index id, {provision key or "": topic ids}].
    coming_filings = models.JSONField(default=list)
    # Its import was reversed. It is kept, out of sight, because experts had filed articles that only it has.
    reversed = models.BooleanField(default=False)

    objects = StandingEditions()
    with_reversed = models.Manager()  # noqa: DJ012 - ruff takes the manager above for a field

    @property
    def day(self) -> datetime.date | None:
        """The day from which this text applies, or None where that is unknown."""
        return self.in_force_from if self.dated else None

    @property
    def is_coming(self) -> bool:
        return self.in_force_from > timezone.localdate()


class Chapter(models.Model):
    """Any level above the article: a book, title, chapter or section."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="chapters")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    position = models.PositiveIntegerField()
    # The titles from the outermost chapter down to this one.
    path = models.JSONField()

    @property
    def title(self) -> str:
        return self.path[-1]


class Article(models.Model):
    """The identity of a provision, which survives rewording and renumbering."""

    code = models.ForeignKey(Code, models.CASCADE, related_name="articles")
    # A repealed article that this one may continue, where matching was in doubt and nobody settled it.
    may_continue = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")


class Wording(models.Model):
    """Never changed once saved. Editions that leave an article alone share its wording."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="wordings")
    heading = models.TextField(blank=True)
    text = models.TextField(blank=True)
    # The publisher's own links, as [start, end, address].
    links = models.JSONField(default=list)


class Placement(models.Model):
    """A wording at its place in an edition."""

    class Kind(models.TextChoices):
        ARTICLE = "article", _("Article")
        PREAMBLE = "preamble", _("Preamble")
        RECITAL = "recital", _("Recital")
        CLOSING = "closing", _("Closing formula")
        ANNEX = "annex", _("Annex")
        SCHEDULE = "schedule", _("Schedule")

    code = models.ForeignKey(Code, models.CASCADE, related_name="placements")
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="placements", db_index=False)
    chapter = models.ForeignKey(Chapter, models.CASCADE, null=True, related_name="placements")
    article = models.ForeignKey(Article, models.CASCADE, related_name="placements")
    wording = models.ForeignKey(Wording, models.CASCADE, related_name="placements")
    position = models.PositiveIntegerField()
    # The id that the file gave it. Numbers repeat within real codes, so they are never a key.
    key = models.TextField()
    number = models.TextField(blank=True)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.ARTICLE)
    # True in the edition that its code has in force.
    current = models.BooleanField(default=False)
    # True where it is not in force: it has a status, or only a note such as "[Repealed]" stands in its place.
    repealed = models.BooleanField(default=False)
    # "repealed" or "pending" (not yet in force), where the publisher's file says so.
    status = models.CharField(max_length=10, blank=True, default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["edition", "key"], name="one_placement_a_key"),
            models.UniqueConstraint(fields=["article"], condition=Q(current=True), name="one_current_placement"),
        ]
        indexes = [models.Index(fields=["edition", "position"])]

    def __str__(self) -> str:
        return " ".join(filter(None, [self.label, self.wording.heading])) or self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("article", args=[self.code.key, self.key])

    @property
    def label(self) -> str:
        """Such as "Article 5a"; empty for a provision without a number. Some files put the word in the number."""
        if not self.number or self.number.lower().startswith(self.kind):
            return self.number
        # `get_kind_display` translates every kind each time.
        return f"{self.Kind(self.kind).label} {self.number}"

    @property
    def path(self) -> list[str]:
        return self.chapter.path if self.chapter else []


class IndexedCode(models.Model):
    """A code's place in an index."""

    index = models.ForeignKey(Index, models.CASCADE, related_name="indexed_codes")
    code = models.ForeignKey(Code, models.CASCADE, related_name="indexed_codes")
    # The import that brought the code into this index, if one did.
    source = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="indexed_codes")
    # Whether this index's admins may publish and amend the code. They may if its text was imported here.
    managed = models.BooleanField(default=False)
    # True while only some provisions were asked for, so that the rest of the code is not queued.
    excerpts_only = models.BooleanField(default=False)
    # Visitors see neither that this index has the code nor what is filed from it, though they may read its text.
    withheld = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["index", "code"], name="a_code_joins_once")]
