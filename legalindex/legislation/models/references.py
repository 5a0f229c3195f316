from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from legalindex.legislation.models.codes import Article, Code, Edition, Wording


class Reference(models.Model):
    """A span of a wording that cites one thing, and its target once that is in the library. All derived."""

    class Origin(models.TextChoices):
        FOUND = "found", _("Found in the text")
        # An article between the ends of a range, which has no words of its own to underline.
        RANGE = "range", _("Within a range")
        PUBLISHER = "publisher", _("Marked by the publisher")
        EXPERT = "expert", _("Corrected by an expert")

    wording = models.ForeignKey(Wording, models.CASCADE, related_name="references")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.FOUND)
    citation = models.JSONField()
    # The keys under which the cited act is looked for among CodeName. Both are empty within an act.
    formal_key = models.TextField(blank=True, default="")
    title_key = models.TextField(blank=True, default="")
    # One value for all citations of one act, by which missing acts are counted.
    act_key = models.TextField(blank=True, default="")
    # The official site. It comes from the citation alone, so it says nothing of what the library holds.
    address = models.TextField(blank=True, default="")
    target_code = models.ForeignKey(Code, models.SET_NULL, null=True, related_name="cited_by")
    target_article = models.ForeignKey(Article, models.SET_NULL, null=True, related_name="cited_by")
    # Empty for a whole act, a chapter or an annex.
    target_number = models.TextField(blank=True, default="")
    paragraph = models.TextField(blank=True, default="")

    class Meta:
        indexes = [
            models.Index(fields=["formal_key"], condition=~Q(formal_key=""), name="reference_by_formal_key"),
            models.Index(fields=["title_key"], condition=~Q(title_key=""), name="reference_by_title_key"),
        ]


class CodeName(models.Model):
    """One way to cite a code, derived from its id, title and aliases."""

    # Outlives its code until the next linking, which needs to know what was cited by that name.
    code = models.ForeignKey(Code, models.DO_NOTHING, db_constraint=False, related_name="+")
    key = models.TextField(db_index=True)
    act = models.JSONField()


class LinkedEdition(models.Model):
    """Marks an edition whose references have been found."""

    edition = models.OneToOneField(Edition, models.CASCADE, primary_key=True, related_name="linked")


class Alias(models.Model):
    """A name that an expert gave a code. It holds the code's id as text, so as to outlast a reversed import."""

    code_key = models.TextField()
    name = models.TextField()
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["code_key", "name"], name="one_alias_a_name")]


class LinkCorrection(models.Model):
    """Where an expert says that some words of an article point. It holds while the article has those words."""

    # The ids find the article again if its import is reversed and then repeated.
    article = models.ForeignKey(Article, models.SET_NULL, null=True, related_name="link_corrections")
    code_key = models.TextField(db_index=True)
    article_key = models.TextField()
    words = models.TextField()
    # The text on either side, which tells these words from the same ones elsewhere in the article.
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    # They were the one at this index among so many, which finds them again once the text around them is reworded.
    occurrence = models.PositiveIntegerField(default=0)
    occurrences = models.PositiveIntegerField(default=0)
    # Empty where the words must link to nothing.
    target_key = models.TextField(blank=True)
    target_article = models.ForeignKey(Article, models.SET_NULL, null=True, related_name="+")
    # That article's number and a digest of its text when it was chosen, to find it again after a reversal.
    target_number = models.TextField(blank=True)
    target_digest = models.CharField(max_length=64, blank=True)
    # The address of a paragraph or point, such as "2" or "2-b".
    paragraph = models.TextField(blank=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
