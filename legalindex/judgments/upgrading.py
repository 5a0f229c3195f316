"""Reads from judgments that 0.1.0 stored what that version did not keep. Migrations ask for this."""

from django.db.models.functions import Left

from legalindex.citations.rulings import read_ruling
from legalindex.formats.judgments import kind_of
from legalindex.jobs.kinds import UPGRADE, JobKind, Progress
from legalindex.judgments.models import Judgment, RuledProvision

_SAME_CITATION = ("source_type", "number", "year", "region", "article", "paragraph", "start")


@JobKind("read-letters", "Reading the lettered points in rulings", UPGRADE).handler
def read_letters(progress: Progress) -> None:
    """Give stored provisions the letters that their passage cites. Nothing else of them changes."""
    for pk, ruling in list(Judgment.objects.values_list("pk", "ruling")):
        for decision in read_ruling(ruling).decisions:
            for cited in (each for each in decision.objects + decision.parameters if each.letters):
                same = {name: getattr(cited, name) for name in _SAME_CITATION}
                RuledProvision.objects.filter(decision__judgment=pk, **same).update(letters=" ".join(cited.letters))


@JobKind("read-kinds", "Telling judgments from orders", UPGRADE).handler
def read_kinds(progress: Progress) -> None:
    for pk, opening in list(Judgment.objects.exclude(text="").values_list("pk", Left("text", 5000))):
        Judgment.objects.filter(pk=pk).update(kind=kind_of(opening))
