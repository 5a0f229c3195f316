import json
from argparse import ArgumentParser
from typing import Any

from classifier.choices import METHODS, STRATEGIES
from legalindex.learning.models import Report
from legalindex.learning.reports import DEFAULT_BUDGET, LARGEST_BUDGET, simulation_options, work_out
from legalindex.management.base import LegalindexCommand, index_named
from legalindex.management.columns import in_columns
from legalindex.management.recipes import add_recipe_options, recipe_given, whole_number


class Command(LegalindexCommand):
    help = "Replay past decisions in each order of the queue, and give the learning curves."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_recipe_options(parser, compression=False)
        parser.add_argument("--method", choices=METHODS, help="default: the index's own")
        parser.add_argument("--strategy", action="append", choices=STRATEGIES, default=[], help="default: all")
        parser.add_argument(
            "--budget", type=whole_number(1, LARGEST_BUDGET), default=DEFAULT_BUDGET, help="decisions to replay"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *, index: str, **options: Any) -> None:
        simulated = index_named(index)
        recipe = recipe_given(simulated, options).but(method=options["method"])
        asked = simulation_options(recipe, strategies=options["strategy"], budget=options["budget"])
        report = Report(index=simulated, kind=Report.Kind.SIMULATION, options=asked)
        work_out(report, self.show_progress)
        assert report.result
        self.stdout.write(json.dumps(report.result) if options["json"] else _as_text(report.result))


def _as_text(simulation: dict[str, Any]) -> str:
    parts = ["From an empty index: hit@3 on units that are never asked about.", _table(simulation["from_empty"])]
    if simulation["new_code"]:
        parts += [f"With {simulation['code']} as a new code: hit@3 on the rest of it.", _table(simulation["new_code"])]
    return "\n\n".join(parts)


def _table(curves: list[dict[str, Any]]) -> str:
    rows = [[curve["strategy"], *(f"{point['hit3']:.3f}" for point in curve["points"])] for curve in curves]
    return in_columns([["decisions", *(point["decisions"] for point in curves[0]["points"])], *rows])
