"""What new editions did to an index's acts."""

import datetime
from collections.abc import Iterator
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from legalindex.bulk import in_batches
from legalindex.exporting.registry import JSONL, Export, Scope
from legalindex.formats.writing import as_jsonl
from legalindex.hints import listed
from legalindex.indexing.reading.visibility import entries_to_export
from legalindex.legislation.changes import with_doubts
from legalindex.legislation.models import Change
from legalindex.publishing.changes import ReportedChange, add_topics


def change_lines(scope: Scope) -> Iterator[dict[str, Any]]:
    """Oldest first. What is not yet in force is left out until its edition is published."""
    announced = Q(in_force_from__lte=timezone.localdate()) | Q(edition__published=True, with_act=False)
    changes = Change.objects.filter(announced, code__indexes=scope.index).exclude(kind=Change.Kind.RENUMBERED)
    changes = changes.filter(in_force_from__gte=scope.since or datetime.date.min).order_by("in_force_from", "pk")
    for ids in in_batches(list(changes.values_list("pk", flat=True))):
        batch = with_doubts(changes.filter(pk__in=listed(ids))).select_related("code", "before", "after")
        reported = list(map(ReportedChange, batch))
        add_topics(reported, scope.index, entries_to_export(scope.index))
        for row in reported:
            yield {
                "code": row.change.code.key,
                "article": row.change.placement.key,
                "kind": row.change.kind,
                "date": row.change.in_force_from.isoformat(),
                "topics": [topic.key for topic in row.topics],
            } | ({"may_be_rewritten": True} if row.change.may_be_rewritten else {})


EXPORTS = [
    Export(
        "changes",
        _("Changes"),
        _("The articles that new editions added, amended or repealed, with their topics."),
        {JSONL: lambda scope: as_jsonl(change_lines(scope))},
        order=45,
    )
]
