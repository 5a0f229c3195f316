"""The four tables of a comparison, as the pages draw them, the API gives them and a spreadsheet takes them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from legalindex.indexing.reading.comparison import Comparison, jurisdiction_name
from legalindex.topics.models import Topic

MOST_TRAITS = 5


@dataclass(frozen=True)
class Figure:
    """A count of units, with all that is needed to list them."""

    count: int
    # Of all the units of the same jurisdiction and period.
    share: float
    subject: Topic | None = None
    jurisdiction: str = ""
    years: range | None = None


@dataclass(frozen=True)
class Row:
    name: str
    figures: list[Figure]
    # The other jurisdictions' share of a distinctive subject, or the likeness to the chosen jurisdiction.
    measure: float | None = None


@dataclass(frozen=True)
class Table:
    heads: list[str]
    rows: list[Row] = field(default_factory=list)
    measure: str = ""

    def cells(self) -> list[list[str]]:
        header = ["", *self.heads, *[self.measure] * bool(self.measure)]
        return [header] + [
            [
                row.name,
                *(str(figure.count) for figure in row.figures),
                *[f"{row.measure or 0:.3f}"] * bool(self.measure),
            ]
            for row in self.rows
        ]


def subjects_table(comparison: Comparison, jurisdiction: str = "") -> Table:
    rows = [Row(jurisdiction_name(place), _mix(comparison, place)) for place in comparison.counts]
    return Table([_("All"), *map(str, comparison.subjects)], rows)


def trends_table(comparison: Comparison, jurisdiction: str = "") -> Table:
    totals = {years: len(comparison.units(None, jurisdiction, years)) for years in comparison.periods(jurisdiction)}

    def row(subject: Topic | None) -> Row:
        counts = {years: len(comparison.units(subject, jurisdiction, years)) for years in totals}
        figures = [Figure(n, n / (totals[years] or 1), subject, jurisdiction, years) for years, n in counts.items()]
        return Row(str(subject or _("All")), figures)

    heads = [str(years.start) if len(years) == 1 else f"{years.start}–{years[-1]}" for years in totals]
    return Table(heads, [row(subject) for subject in [None, *comparison.subjects]] if totals else [])


def distinctive_table(comparison: Comparison, jurisdiction: str = "") -> Table:
    rows = [
        Row(
            f"{jurisdiction_name(place)}: {trait.subject}",
            [Figure(trait.count, trait.share, trait.subject, place), Figure(comparison.totals[place], 1, None, place)],
            trait.elsewhere,
        )
        for place in comparison.counts
        for trait in comparison.traits(place)[:MOST_TRAITS]
    ]
    return Table([_("On this subject"), _("All")], rows, _("Share elsewhere"))


def likeness_table(comparison: Comparison, jurisdiction: str = "") -> Table:
    """Every jurisdiction beside the chosen one, the most alike first."""
    chosen = jurisdiction if jurisdiction in comparison.counts else next(iter(comparison.counts), "")
    rows = [
        Row(jurisdiction_name(place), _mix(comparison, place), comparison.likeness(chosen, place))
        for place in comparison.counts
    ]
    rows.sort(key=lambda row: (row.figures[0].jurisdiction != chosen, -(row.measure or 0)))
    return Table([_("All"), *map(str, comparison.subjects)], rows, _("In common"))


def _mix(comparison: Comparison, place: str) -> list[Figure]:
    total = comparison.totals[place]
    counts = comparison.counts[place].items()
    return [Figure(total, 1, None, place), *(Figure(n, n / total, subject, place) for subject, n in counts)]


TABLES: dict[str, Callable[[Comparison, str], Table]] = {
    "subjects": subjects_table,
    "trends": trends_table,
    "distinctive": distinctive_table,
    "likeness": likeness_table,
}
