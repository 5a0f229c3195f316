from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.feedgenerator import Atom1Feed
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from legalindex.formats.writing import xml_safe
from legalindex.legislation.changes import with_texts
from legalindex.legislation.models import Change
from legalindex.publishing.changes import ReportedChange, Subject, changes_about, report_changes
from legalindex.publishing.identity import site_identity
from legalindex.web.access import Request
from legalindex.web.difference import brief_difference
from legalindex.web.forms import DayField
from legalindex.web.reader.asked import number_in
from legalindex.web.reader.feed_entries import add_changes

PAGE_SIZE = 20
LAST_PAGE = 1_000_000
KINDS = [(kind.value, kind.label) for kind in Change.Kind if kind != Change.Kind.RENUMBERED]


class PeriodForm(forms.Form):
    since = DayField(label=gettext_lazy("From"), required=False)
    until = DayField(label=gettext_lazy("Up to and including"), required=False)
    kind = forms.ChoiceField(label=gettext_lazy("Kind"), choices=[("", gettext_lazy("All")), *KINDS], required=False)


def changes(request: Request, subject: Subject) -> HttpResponse:
    form = PeriodForm(request.GET)
    context: dict[str, Any] = {"subject": subject, "form": form, "feed": subject.address("feed")}
    if subject != Subject():
        context["follow"] = subject.address("follow")
    if form.is_valid():
        asked = form.cleaned_data
        found = changes_about(request.user, subject, since=asked["since"], until=asked["until"])
        found = found.filter(kind=asked["kind"]) if asked["kind"] else found
        context |= page_of_changes(request, found, subject) | {"narrowed": any(asked.values())}
    return render(request, "changes/list.html", context)


def feed(request: Request, subject: Subject) -> HttpResponse:
    site = site_identity().name
    feed = Atom1Feed(
        title=xml_safe(" · ".join(filter(None, [_("What changed"), str(subject), site]))),
        link=request.build_absolute_uri(subject.address()),
        description=None,
        author_name=xml_safe(site),
        language=get_language(),
        feed_url=request.build_absolute_uri(request.path),
    )
    add_changes(feed, request, subject)
    return HttpResponse(feed.writeString("utf-8"), content_type=feed.content_type)


def page_of_changes(request: Request, found: Any, subject: Subject) -> dict[str, Any]:
    """For `changes/_changes.html`. The changes are not counted, which would take longer than all the rest."""
    number = min(max(number_in(request, "page", 1), 1), LAST_PAGE)
    rows = list(with_texts(found)[(number - 1) * PAGE_SIZE : number * PAGE_SIZE + 1])
    by_edition = groupby(rows[:PAGE_SIZE], attrgetter("edition_id", "with_act"))
    in_reading_order = [change for _edition, own in by_edition for change in sorted(own, key=attrgetter("pk"))]
    return {
        "changes": _with_redlines(report_changes(request.user, in_reading_order, subject.index)),
        "newer": number - 1,
        "older": number + 1 if len(rows) > PAGE_SIZE else 0,
    }


def _with_redlines(rows: Iterable[ReportedChange]) -> list[tuple[ReportedChange, str]]:
    return [(row, "" if row.hides_earlier_text else brief_difference(*row.texts)) for row in rows]
