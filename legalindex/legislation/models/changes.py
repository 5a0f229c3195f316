import datetime

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from legalindex.legislation.models.codes import Article, Code, Edition, Placement


class Change(models.Model):
    """What one edition, or the repeal of the whole act, did to one article. An act's first edition has none.

    A row keeps its id while its edition does that kind of thing to its article, or if a neighbouring edition takes
    the change over.
    """

    class Kind(models.TextChoices):
        NEW = "new", _("New")
        # Its words changed, and perhaps its number too.
        AMENDED = "amended", _("Amended")
        RENUMBERED = "renumbered", _("Renumbered")
        REPEALED = "repealed", _("Repealed")

    code = models.ForeignKey(Code, models.CASCADE, related_name="changes")
    # For the repeal of the whole act, the last edition that was in force.
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="changes")
    article = models.ForeignKey(Article, models.CASCADE, related_name="changes")
    kind = models.CharField(max_length=10, choices=Kind)
    # Empty for a new article.
    before = models.ForeignKey(Placement, models.CASCADE, null=True, related_name="+")
    # Empty for a repealed article, unless the edition has a note such as "[Repealed]" in its place.
    after = models.ForeignKey(Placement, models.CASCADE, null=True, related_name="+")
    # True where the article was repealed along with the whole act.
    with_act = models.BooleanField(default=False)
    # The edition's `in_force_from` and `dated`, or the day of the act's repeal. It may be in the future.
    in_force_from = models.DateField()
    dated = models.BooleanField()
    # When the library learned of it.
    recorded_at = models.DateTimeField()
    # It counts as new or repealed only because nobody settled a doubtful match. `with_doubts` sets it.
    may_be_rewritten = False

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["edition", "article", "with_act"], name="one_change_an_article"),
        ]
        indexes = [
            models.Index(fields=["in_force_from", "id"], condition=~Q(kind="renumbered"), name="change_by_day"),
        ]

    @property
    def label(self) -> str:
        return self.label_of(self.kind, self.may_be_rewritten)

    @classmethod
    def label_of(cls, kind: str, may_be_rewritten: bool) -> str:
        hedged: dict[str, object] = {cls.Kind.NEW: _("New or rewritten"), cls.Kind.REPEALED: _("Repealed or rewritten")}
        return str((may_be_rewritten and hedged.get(kind)) or cls.Kind(kind).label)

    @property
    def day(self) -> datetime.date | None:
        """None where it is unknown."""
        return self.in_force_from if self.dated else None

    @property
    def placement(self) -> Placement:
        """The article as the change left it, or as it last stood if it was repealed."""
        placement = self.before if self.kind == self.Kind.REPEALED else self.after
        assert placement is not None
        return placement
