import json
from argparse import ArgumentParser
from typing import Any

from classifier.choices import FOLDS, METHODS, REFERENCE_USES
from legalindex.learning.models import Report
from legalindex.learning.reports import MOST_FOLDS, SPLITS, cautions, evaluation_options, work_out
from legalindex.management.base import LegalindexCommand, index_named
from legalindex.management.columns import in_columns
from legalindex.management.recipes import add_recipe_options, recipe_given, whole_number

TOPICS_SHOWN = 10
Figures = dict[str, Any]


class Command(LegalindexCommand):
    help = "Cross-validate by code: how well would decided units have been filed, had their code been new?"

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_recipe_options(parser)
        parser.add_argument("--method", action="append", choices=METHODS, default=[], help="repeat it to compare")
        parser.add_argument("--split", choices=SPLITS, default="code", help="both also gives the gap between them")
        parser.add_argument("--folds", type=whole_number(2, MOST_FOLDS), default=FOLDS)
        parser.add_argument("--without-titles", action="store_true", help="also try without any title or heading")
        parser.add_argument(
            "--references",
            action="append",
            choices=REFERENCE_USES,
            default=[],
            help="also try with the text or the topics of units that cite (incoming) or are cited (outgoing)",
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *, index: str, split: str, **options: Any) -> None:
        evaluated = index_named(index)
        asked = evaluation_options(
            recipe_given(evaluated, options),
            methods=options["method"],
            split=split,
            without_titles=options["without_titles"],
            references=options["references"],
            folds=options["folds"],
        )
        report = Report(index=evaluated, kind=Report.Kind.EVALUATION, options=asked)
        work_out(report, self.show_progress)
        assert report.result
        self.stdout.write(json.dumps(report.result) if options["json"] else _as_text(report.result))
        self.tell(*cautions(report.result))


def _as_text(evaluation: dict[str, Any]) -> str:
    outcomes = evaluation["outcomes"]
    names = [_name(outcome["trial"], evaluation["codes"]) for outcome in outcomes]
    summary = [["", "hit@1", "hit@3", "hit@5", "precision", "recall", "calibration error"]]
    gaps = [["difference", "hit@1", "hit@3"]]
    for name, outcome in zip(names, outcomes, strict=True):
        figures = outcome["figures"]
        plain = (f"{figures[key]:.3f}" for key in ("precision", "recall", "calibration_error"))
        summary.append([name, *_hits(figures), _estimate(figures["hit5"]), *plain])
        if gap := outcome["gap"]:
            gaps.append([f"{name} against {names[gap['against']]}", *_hits(gap, sign="+")])
    heading = f"Decided units: {evaluation['decided']}. Codes: {evaluation['codes']}. Brackets hold 95% intervals."
    tables = [summary, gaps, *_details(outcomes[0]["figures"])]
    return "\n\n".join([heading, *(in_columns(table) for table in tables if len(table) > 1)])


def _details(figures: Figures) -> list[list[list[Any]]]:
    depths = [[row["depth"], row["topics"], *_hits(row)] for row in figures["by_depth"]]
    lengths = [[f"{row['from_words']}+", row["units"], *_hits(row)] for row in figures["by_length"]]
    topics = [
        [row["topic"], row["units"], f"{row['shortlisted']:.3f}", row["taken_for"] or ""]
        for row in figures["by_topic"][:TOPICS_SHOWN]
        if row["shortlisted"] < 1
    ]
    return [
        [["tree depth", "topics", "hit@1", "hit@3"], *depths],
        [["words", "units", "hit@1", "hit@3"], *lengths],
        [["most missed topics", "units", "in top 3", "taken for"], *topics],
    ]


def _name(trial: dict[str, Any], codes: int) -> str:
    notes = ["" if trial["by_code"] and codes > 1 else "random folds", "" if trial["titles"] else "no titles"]
    return ", ".join(filter(None, [trial["method"], *notes, trial["references"]]))


def _hits(figures: Figures, sign: str = "") -> list[str]:
    return [_estimate(figures["hit1"], sign), _estimate(figures["hit3"], sign)]


def _estimate(estimate: Figures, sign: str = "") -> str:
    return f"{estimate['value']:{sign}.3f} [{estimate['low']:{sign}.2f}, {estimate['high']:{sign}.2f}]"
