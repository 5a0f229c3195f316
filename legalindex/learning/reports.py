"""Evaluations and simulations: asked for, worked out, and kept for a while."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier import corpus
from classifier.choices import FOLDS, STRATEGIES, Compression, Trial
from legalindex.accounts.models import User
from legalindex.jobs.kinds import JobKind, Progress
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.learning.examples import units_to_file
from legalindex.learning.material import Material
from legalindex.learning.models import Report
from legalindex.learning.recipes import Recipe, recipe_of
from legalindex.learning.scheduling import failed_embedding
from legalindex.legislation.references.queries import article_pairs
from legalindex.topics.models import Index

EVALUATE = JobKind("evaluate", gettext_lazy("Measuring the suggestions"))
SIMULATE = JobKind("simulate", gettext_lazy("Replaying past decisions"))
REPORTS_KEPT = 20
SPLITS = ("code", "random", "both")
MOST_FOLDS = 20
DEFAULT_BUDGET, LARGEST_BUDGET = 500, 5_000


def evaluation_options(
    recipe: Recipe,
    *,
    methods: Sequence[str] = (),
    split: str = "code",
    without_titles: bool = False,
    references: Sequence[str] = (),
    folds: int = FOLDS,
) -> dict[str, Any]:
    """Each method is tried as it is, and again with each one thing changed. `split` is one of `SPLITS`."""
    changes: list[dict[str, Any]] = [{}]
    changes += [{"by_code": False}] if split == "both" else []
    changes += [{"titles": False}] if without_titles else []
    changes += [{"references": use} for use in dict.fromkeys(references)]
    trials = [
        asdict(Trial(method, by_code=split != "random")) | change
        for method in dict.fromkeys(methods or [recipe.method])
        for change in changes
    ]
    return asdict(recipe) | {"trials": trials, "folds": folds}


def simulation_options(
    recipe: Recipe, *, strategies: Sequence[str] = (), budget: int = DEFAULT_BUDGET
) -> dict[str, Any]:
    return asdict(recipe) | {"strategies": list(dict.fromkeys(strategies)), "budget": budget}


@transaction.atomic
def request_report(*, index: Index, kind: str, options: dict[str, Any], by: User) -> Report:
    """An equal one that is still being worked on is shared, so that a double click starts one."""
    unfinished = index.learning_reports.filter(kind=kind, job__state__in=[Job.State.WAITING, Job.State.RUNNING])
    if same := next((report for report in unfinished if report.options == options), None):
        return same
    report = Report.objects.create(index=index, kind=kind, options=options)
    job_kind = EVALUATE if kind == Report.Kind.EVALUATION else SIMULATE
    report.job = request_job(job_kind, by=by, index_id=index.pk, report_id=report.pk)
    report.save(update_fields=["job"])
    return report


def work_out(report: Report, progress: Progress) -> None:
    """Fill in the result, and save the report."""
    embedder = report.options["embedder"] if "blend" in methods_in(report) else ""
    if embedder == recipe_of(report.index).embedder and failed_embedding(report.index):
        # The index itself goes by words alone, as its pages say, so that is what is measured.
        embedder = report.options["embedder"] = ""
    material = Material.of(report.index, embedder).embedded(progress)
    work = _evaluation if report.kind == Report.Kind.EVALUATION else _simulation
    try:
        report.result = work(report.index, material, report.options, progress)
    except corpus.CannotTrain as lack:
        raise ValidationError(str(lack)) from lack
    report.save()
    newest = Report.objects.filter(index=report.index, kind=report.kind).order_by("-pk").values_list("pk", flat=True)
    Report.objects.filter(pk__in=list(newest[REPORTS_KEPT:])).exclude(pk=report.pk).exclude(
        job__state__in=[Job.State.WAITING, Job.State.RUNNING]
    ).delete()


def methods_in(report: Report) -> list[str]:
    return list(dict.fromkeys(trial["method"] for trial in report.options.get("trials", [report.options])))


def cautions(evaluation: dict[str, Any]) -> list[str]:
    """What a reader must know to take an evaluation's figures for what they are."""
    found = []
    if evaluation["codes"] == 1:
        found.append(
            _("All decisions are in one code, so its articles were held back at random. A new code will be harder.")
        )
    if evaluation["decided"] < 100:
        found.append(_("With so few decisions the figures are rough: read the ranges, not the single numbers."))
    if not evaluation["linked"] and any(outcome["trial"]["references"] for outcome in evaluation["outcomes"]):
        found.append(_("No decided article cites another or is cited by one, so references could make no difference."))
    return found


def _evaluation(index: Index, material: Material, options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from classifier.evaluation.trials import evaluate

    evaluation = evaluate(
        material.units,
        material.topics,
        [Trial(**trial) for trial in options["trials"]],
        links=_links(index, material.units),
        compression=Compression(**options["compression"]),
        folds=options["folds"],
        seed=options["seed"],
        progress=progress,
    )
    return asdict(evaluation)


def _simulation(index: Index, material: Material, options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from classifier.simulation import simulate

    simulation = simulate(
        material.units,
        material.topics,
        strategies=options["strategies"] or STRATEGIES,
        budget=options["budget"],
        method=options["method"],
        seed=options["seed"],
        progress=progress,
    )
    return asdict(simulation)


def _links(index: Index, units: Sequence[corpus.Unit]) -> list[tuple[int, int]]:
    """The positions of (citing, cited) units. A paragraph shares its article's links; a whole code has them all."""
    position = {int(unit.key): at for at, unit in enumerate(units) if not unit.support}
    article = "code__articles" if index.unit == Index.UnitKind.CODE else "article"
    holding = defaultdict(list)
    for unit_id, article_id in units_to_file(index).values_list("pk", article):
        if unit_id in position:
            holding[article_id].append(position[unit_id])
    pairs = article_pairs(index.codes.all())
    return sorted({(one, other) for citing, cited in pairs for one in holding[citing] for other in holding[cited]})


def reports_of(index: Index, kind: str) -> QuerySet[Report]:
    """Newest first, and without their results, which are large."""
    return index.learning_reports.filter(kind=kind).select_related("job").defer("result").order_by("-pk")
