from typing import Any

from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from legalindex.accounts.models import Role
from legalindex.learning.models import Report
from legalindex.learning.recipes import recipe_of
from legalindex.learning.reports import (
    REPORTS_KEPT,
    cautions,
    evaluation_options,
    methods_in,
    reports_of,
    request_report,
    simulation_options,
)
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.learning.charts import chart_of
from legalindex.web.learning.forms import EvaluationForm, SimulationForm
from legalindex.web.learning.names import METHOD_NAMES, STRATEGY_NAMES, variant_name
from legalindex.web.paging import page_of

EVALUATION, SIMULATION = Report.Kind.EVALUATION, Report.Kind.SIMULATION


@for_index(Role.ADMIN)
def evaluations(request: SignedInRequest, index: Index) -> HttpResponse:
    form = EvaluationForm(request.POST or None, initial={"methods": [index.method, "svm", "majority"]})
    if form.is_valid():
        return _start(request, EVALUATION, evaluation_options(recipe_of(index), **form.cleaned_data))
    return _form_page(request, EVALUATION, form)


@for_index(Role.ADMIN)
def simulations(request: SignedInRequest, index: Index) -> HttpResponse:
    form = SimulationForm(request.POST or None)
    if form.is_valid():
        return _start(request, SIMULATION, simulation_options(recipe_of(index), **form.cleaned_data))
    return _form_page(request, SIMULATION, form)


@for_index(Role.ADMIN)
def evaluation(request: SignedInRequest, index: Index, report_id: int) -> HttpResponse:
    report = get_object_or_404(index.learning_reports, pk=report_id, kind=EVALUATION)
    if request.htmx or report.result is None:
        return _wait_for(request, report)
    outcomes = [
        outcome | {"method": METHOD_NAMES[outcome["trial"]["method"]], "variant": variant_name(outcome["trial"])}
        for outcome in report.result["outcomes"]
    ]
    chosen = {str(at): outcome for at, outcome in enumerate(outcomes)}.get(request.GET.get("trial", ""), outcomes[0])
    tree = tree_of(index)
    page = page_of(request, chosen["figures"]["by_topic"], 20)
    topics = []
    for row in page:
        missed = round(row["units"] * (1 - row["shortlisted"]))
        topics.append((row | {"missed": missed}, tree.by_key.get(row["topic"]), tree.by_key.get(row["taken_for"])))
    bins = [(found["stated"], found["right"]) for found in chosen["figures"]["calibration"]]
    series = {_("Measured"): bins, _("Ideal"): [(0.0, 0.0), (1.0, 1.0)]}
    context = {
        "index": index,
        "report": report,
        "cautions": cautions(report.result),
        "outcomes": outcomes,
        "gaps": [
            (each, outcomes[each["gap"]["against"]], [difference(each["gap"][hit]) for hit in ("hit1", "hit3")])
            for each in outcomes[1:]
        ],
        "with_references": any(each["trial"]["references"] for each in outcomes),
        "chosen": chosen,
        "calibration": chart_of(series, [0, 0.25, 0.5, 0.75, 1], "{:.0%}".format),
        "page": page,
        "tree": tree,
        "topics": topics,
    }
    return render(request, "learning/evaluation.html", context)


@for_index(Role.ADMIN)
def simulation(request: SignedInRequest, index: Index, report_id: int) -> HttpResponse:
    report = get_object_or_404(index.learning_reports, pk=report_id, kind=SIMULATION)
    if request.htmx or report.result is None:
        return _wait_for(request, report)
    context = {
        "index": index,
        "report": report,
        "from_empty": _curves(report.result["from_empty"]),
        "new_code": _curves(report.result["new_code"]) if report.result["new_code"] else None,
        "code": index.codes.filter(key=report.result["code"]).first() or report.result["code"],
    }
    return render(request, "learning/simulation.html", context)


def difference(estimate: dict[str, float]) -> dict[str, Any]:
    """In percentage points. The verdict uses the rounded range that the page prints, so that the two never disagree."""
    points = {name: round(100 * estimate[name], 1) for name in ("value", "low", "high")}
    signed = {name: ("+" if size > 0 else "") + floatformat(size, 1) for name, size in points.items()}
    return signed | {"better": points["low"] > 0, "worse": points["high"] < 0}


def _start(request: SignedInRequest, kind: str, options: dict[str, Any]) -> HttpResponse:
    report = request_report(index=request.index, kind=kind, options=options, by=request.user)
    return redirect(kind, request.index.slug, report.pk)


def _form_page(request: SignedInRequest, kind: str, form: Form) -> HttpResponse:
    reports = reports_of(request.index, kind)[:REPORTS_KEPT]
    earlier = [(report, [METHOD_NAMES[name] for name in methods_in(report)]) for report in reports]
    context = {"index": request.index, "form": form, "kind": kind, "earlier": earlier}
    return render(request, f"learning/{kind}s.html", context)


def _wait_for(request: SignedInRequest, report: Report) -> HttpResponse:
    if not request.htmx:
        return render(request, "learning/waiting.html", {"index": request.index, "report": report, "job": report.job})
    if report.result is None and report.job and report.job.is_open:
        return render(request, "learning/_working.html", {"job": report.job})
    return HttpResponseClientRefresh()


def _curves(curves: list[dict[str, Any]]) -> dict[str, Any]:
    rows = {str(STRATEGY_NAMES[curve["strategy"]]): curve["points"] for curve in curves}
    series = {name: [(point["decisions"], point["hit3"]) for point in points] for name, points in rows.items()}
    stops = [point["decisions"] for point in curves[0]["points"]]
    return {"chart": chart_of(series, stops), "stops": stops, "rows": rows.items()}
