from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from legalindex.importing.judgments import closed_notes
from legalindex.importing.wanted_acts import (
    address_of,
    judgments_wanting,
    request_supply,
    request_wanted,
    supply_text,
    wanted_page,
)
from legalindex.judgments.queries import indexes_with_judgments, missing_acts, missing_objects, places_wanted
from legalindex.topics.models import Index
from legalindex.web.access import SignedInRequest
from legalindex.web.forms import DayField, refusals_into
from legalindex.web.judgments.adding import FileOrTextForm
from legalindex.web.paging import page_of


class FetchForm(forms.Form):
    def __init__(self, data: Any, index: Index | None) -> None:
        super().__init__(data)
        self.fields["provision"] = forms.ModelChoiceField(missing_objects(index), required=False)


class SupplyForm(FileOrTextForm):
    files = forms.FileField(label=_("File"), required=False)
    on = DayField(label=_("This text was in force on"), help_text=_("It serves the judgments from that day on."))


def wanted_acts(request: SignedInRequest, index: Index | None = None) -> HttpResponse:
    if (form := FetchForm(request.POST or None, index)).is_valid():
        return redirect("job", request_wanted(by=request.user, index=index, **form.cleaned_data).pk)
    page = page_of(request, missing_acts(index))
    examples = missing_objects(index).in_bulk([act["example"] for act in page])
    places = places_wanted([act["act_name"] for act in page], index)
    rows = [
        act | {"address": act["absent"] and address_of(examples[act["example"]]), "places": places.get(act["act_name"])}
        for act in page
    ]
    indexes = [index] if index else indexes_with_judgments()
    context = {
        "page": page,
        "rows": rows,
        "indexes": indexes,
        "fetchable": any(row["address"] for row in rows),
        "notes": [note if index else f"{each}: {note}" for each in indexes for note in closed_notes(each)],
    }
    return render(request, "judgments/wanted.html", context)


def supply(request: SignedInRequest, provision_id: int, index: Index | None = None) -> HttpResponse:
    provision = get_object_or_404(missing_objects(index), pk=provision_id)
    judgments = list(judgments_wanting(provision, index))
    form = SupplyForm(request.POST or None, request.FILES or None, initial={"on": min(each.day for each in judgments)})
    if form.is_valid():
        files, text, on = (form.cleaned_data[name] for name in ("files", "text", "on"))
        with refusals_into(form):
            if files:
                job = request_supply(provision=provision, uploaded=[files], on=on, by=request.user, index=index)
                return redirect("job", job.pk)
            return redirect(supply_text(provision=provision, text=text, on=on, by=request.user, index=index))
    context = {
        "form": form,
        "wanted_page": wanted_page(index),
        "provision": provision,
        "judgments": judgments,
        "places": places_wanted([provision.act_name], index).get(provision.act_name),
        "fetchable": not provision.code_id and address_of(provision),
    }
    return render(request, "judgments/supply.html", context)
