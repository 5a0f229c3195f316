from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from legalindex.exporting.registry import CSV, JSONL, Export, Scope
from legalindex.formats.writing import as_csv, as_jsonl
from legalindex.judgments.models import Judgment, RuledProvision
from legalindex.judgments.queries import judgment_lines

COLUMNS = ["role", "source_type", "number", "year", "region", "article", "paragraph", "letters"]


def _lines(scope: Scope) -> Iterator[bytes]:
    return as_jsonl(judgment_lines(Judgment.objects.order_by("pk")))


def _table(scope: Scope) -> Iterator[bytes]:
    def rows() -> Iterator[list[str]]:
        yield ["judgment", "type", *COLUMNS]
        yield from map(
            list, RuledProvision.objects.values_list("decision__judgment__key", "decision__type", *COLUMNS).iterator()
        )

    return as_csv(rows())


EXPORTS = [
    Export(
        "judgments",
        _("Judgments"),
        _("Each decision’s outcome, the provisions that it rules on, and those that it tests them against."),
        {JSONL: _lines, CSV: _table},
        of_index=False,
        of_library=True,
    )
]
