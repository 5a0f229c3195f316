import hashlib
import re
from typing import Any

from django.db import migrations

from legalindex.legislation.migrations._relinking import RELINK


def complete_corrections(apps: Any, schema_editor: object) -> None:
    corrections = apps.get_model("legislation", "LinkCorrection").objects.all()
    for correction in corrections:
        _count_occurrences(apps, correction)
        if correction.target_number:
            _find_target(apps, correction)
        correction.save()
    if corrections:
        # Whether a correction holds is read from its reference, so these acts cannot wait for the rest.
        apps.get_model("jobs", "Job").objects.create(
            kind="relink", key="relink-corrected", queue="upgrade", arguments={"only_corrected": True}
        )


def _count_occurrences(apps: Any, correction: Any) -> None:
    wordings = apps.get_model("legislation", "Wording").objects.filter(article=correction.article_id or 0)
    for text in wordings.order_by("pk").values_list("text", flat=True):
        if (at := text.find(correction.before + correction.words + correction.after)) >= 0:
            whole_words = re.finditer(rf"(?<!\w){re.escape(correction.words)}(?!\w)", text, re.I)
            starts = [match.start() for match in whole_words]
            if (start := at + len(correction.before)) in starts:
                correction.occurrence, correction.occurrences = starts.index(start), len(starts)


def _find_target(apps: Any, correction: Any) -> None:
    """The article that had the number when the expert chose it, which need not be the one that has it now."""
    editions = apps.get_model("legislation", "Edition")._base_manager.filter(code__key=correction.target_key)
    standing = list(editions.filter(reversed=False).select_related("source").order_by("in_force_from", "pk"))
    known = [each for each in standing if each.source.created_at <= correction.created_at] or standing[:1]
    # An undated edition may since have been given the day of its successor, but it was in force from its import.
    begun = [each for each in known if not each.dated or each.in_force_from <= correction.created_at.date()]
    for edition in begun[-1:] or known[:1]:
        placements = apps.get_model("legislation", "Placement").objects.filter(edition=edition, kind="article")
        numbers = placements.values_list("pk", "number")
        found = [pk for pk, number in numbers if _plain(number) == _plain(correction.target_number)]
        if len(found) == 1:
            placement = placements.get(pk=found[0])
            correction.target_article_id, correction.target_number = placement.article_id, placement.number
            correction.target_digest = hashlib.sha256(placement.wording.text.encode()).hexdigest()


def _plain(number: str) -> str:
    ornament = r"^(?:art(?:ikel|icolo|icle)?|sec(?:tion)?|§)\.?|[\s()°º]|[-‑–/.](?=[a-z]{3})|\.$"
    return re.sub(ornament, "", number.strip().lower())


class Migration(migrations.Migration):
    dependencies = [("legislation", "0012_corrected_targets"), ("jobs", "0004_index")]
    operations = [migrations.RunPython(complete_corrections, migrations.RunPython.noop), RELINK]
