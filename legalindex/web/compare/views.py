from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from legalindex.accounts.models import Role
from legalindex.api.downloads import origin_of
from legalindex.api.exports import attachment
from legalindex.exporting.downloads import FORMATS, download_table
from legalindex.formats.writing import as_csv
from legalindex.indexing.reading.comparison import Choice, Comparison
from legalindex.indexing.reading.comparison_tables import TABLES, Figure, Table
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import Request, for_index
from legalindex.web.paging import page_of

TABS = {
    "subjects": gettext_lazy("By jurisdiction"),
    "trends": gettext_lazy("Over time"),
    "distinctive": gettext_lazy("What stands out"),
    "likeness": gettext_lazy("How alike"),
}
SHADES = 5


class ComparisonForm(forms.Form):
    branch = forms.CharField(required=False)
    subject = forms.CharField(required=False)
    jurisdiction = forms.CharField(required=False, strip=False)
    since = forms.IntegerField(required=False, min_value=1, max_value=9999)
    until = forms.IntegerField(required=False, min_value=1, max_value=9999)
    estimate = forms.BooleanField(required=False)


@for_index(Role.VISITOR)
def compare(request: Request, index: Index) -> HttpResponseBase:
    comparison, asked = _comparison(request, index)
    name = request.GET["table"] if request.GET.get("table") in TABLES else "subjects"
    table = TABLES[name](comparison, asked.get("jurisdiction", ""))
    if (form := request.GET.get("format", "")) in ("csv", *FORMATS):
        cells = table.cells()
        cells[0][0] = _("Estimate, with suggestions") if comparison.choice.estimate else _("Decided filings")
        if form in FORMATS:
            title, address = f"{index}: {TABS[name]}", f"{request.path}?{urlencode(asked | {'table': name})}"
            remarks = list(_remarks(comparison))
            return attachment(download_table(title, address, remarks, cells, FORMATS[form], origin_of(request)))
        download = {"Content-Disposition": f'attachment; filename="{index.slug}-{name}.csv"'}
        return HttpResponse(as_csv(cells), "text/csv; charset=utf-8", headers=download)
    page = page_of(request, table.rows, 60)
    tree, branch = comparison.tree, comparison.choice.branch
    context = {
        "index": index,
        "asked": asked,
        "name": name,
        "tabs": TABS.items(),
        "table": table,
        "page": page,
        "rows": list(_rendered_rows(Table(table.heads, list(page)), index, asked)),
        "trail": [*tree.ancestors(branch), branch] if branch else [],
        "branches": [subject for subject in comparison.subjects if tree.children(subject)],
        "jurisdictions": comparison.counts,
        "other_years": not comparison.counts and comparison.has_filings_in_any_year(),
        "undecided": comparison.undecided(),
        "reviews": request.role >= Role.EXPERT,
    }
    return render(request, "compare/compare.html", context)


@for_index(Role.VISITOR)
def articles(request: Request, index: Index) -> HttpResponse:
    """The articles that one cell of the table counts."""
    comparison, asked = _comparison(request, index)
    subject = comparison.tree.by_key.get(asked.get("subject", ""))
    page = page_of(request, comparison.listing(subject, asked.get("jurisdiction", "")))
    context = {"index": index, "asked": asked, "subject": subject, "page": page, "units": list(page)}
    return render(request, "compare/articles.html", context)


def _comparison(request: Request, index: Index) -> tuple[Comparison, dict[str, Any]]:
    """Invalid parameters are ignored, so that an old bookmark still opens."""
    form, tree = ComparisonForm(request.GET), tree_of(index)
    form.is_valid()
    form.cleaned_data["estimate"] &= request.role >= Role.EXPERT
    asked = {name: value for name, value in form.cleaned_data.items() if value}
    branch = tree.by_key.get(asked.get("branch", ""))
    choice = Choice(branch, asked.get("since"), asked.get("until"), "estimate" in asked)
    return Comparison(request.user, tree, choice), asked


def _remarks(comparison: Comparison) -> Iterator[str]:
    """What the page says around a table, for a file that is read without it."""
    choice = comparison.choice
    if choice.branch:
        yield comparison.tree.path(choice.branch)
    if choice.since or choice.until:
        yield _("Only acts of the years %(years)s.") % {"years": f"{choice.since or ''}–{choice.until or ''}"}
    if choice.estimate:
        yield _("It adds every undecided text under the machine’s best suggestion, which no expert has checked.")
    elif count := comparison.undecided():
        sentence = ngettext(
            "%(shown)s text is not decided yet, and is not counted.",
            "%(shown)s texts are not decided yet, and are not counted.",
            count,
        )
        yield sentence % {"shown": intcomma(count)}


def _rendered_rows(table: Table, index: Index, asked: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The cells' HTML is built here, because a template takes five times as long for thousands of them."""
    listing, columns = (reverse(name, args=[index.slug]) for name in ("compared-articles", "side-by-side"))
    largest_share = (
        max((figure.share for row in table.rows for figure in row.figures if figure.subject), default=0) or 1
    )

    def address(figure: Figure) -> str:
        given = asked | {"jurisdiction": figure.jurisdiction, "subject": figure.subject.key if figure.subject else ""}
        if figure.years:
            given["since"] = max(figure.years.start, asked.get("since", 0))
            given["until"] = min(figure.years[-1], asked.get("until", 9999))
        # Suggestions, and the total of all subjects, are no topic's provisions.
        in_columns = figure.subject and "estimate" not in asked
        if in_columns:
            given |= {"topic": given["subject"], "subject": "", "branch": ""}
        return (
            f"{columns if in_columns else listing}?{urlencode({name: value for name, value in given.items() if value})}"
        )

    def cell(figure: Figure) -> str:
        if not figure.count:
            return format_html("<td>{}</td>", "")
        # From 1 to SHADES. The power spreads out the small shares, which are the most common.
        shade = 1 + int((SHADES - 0.01) * (figure.share / largest_share) ** 0.7) if figure.subject else 0
        return format_html(
            '<td class="shade-{}"><a href="{}" title="{}">{}</a></td>',
            shade,
            address(figure),
            f"{figure.share:.0%}",
            figure.count,
        )

    for row in table.rows:
        cells = format_html_join("", "{}", ([cell(figure)] for figure in row.figures))
        yield {"row": row, "cells": cells, "first": row.figures[0], "address": address(row.figures[0])}
