from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.judgments.models import RuledProvision
from legalindex.judgments.queries import missing_acts, missing_objects, places_wanted
from legalindex.topics.models import Index
from legalindex.web.access import SignedInRequest, for_site
from legalindex.web.forms import DayField, refusals_into
from legalindex.web.judgments.adding import FileOrTextForm
from legalindex.web.paging import page_of
from legalindex.workflows.wanted_acts import address_of, judgments_wanting, request_supply, request_wanted, supply_text


class FetchForm(forms.Form):
    provision = forms.ModelChoiceField(missing_objects(), required=False)


class SupplyForm(FileOrTextForm):
    files = forms.FileField(label=_("File"), required=False)
    on = DayField(label=_("This text was in force on"), help_text=_("It serves the judgments from that day on."))


@for_site(Role.ADMIN)
def wanted_acts(request: SignedInRequest) -> HttpResponse:
    if (form := FetchForm(request.POST or None)).is_valid():
        return redirect("job", request_wanted(by=request.user, **form.cleaned_data).pk)
    page = page_of(request, missing_acts())
    examples = RuledProvision.objects.in_bulk([act["example"] for act in page])
    places = places_wanted([act["act_name"] for act in page])
    rows = [
        act | {"address": act["absent"] and address_of(examples[act["example"]]), "places": places.get(act["act_name"])}
        for act in page
    ]
    indexes = Index.objects.filter(judgments__isnull=False).distinct()
    return render(
        request,
        "judgments/wanted.html",
        {"page": page, "rows": rows, "indexes": indexes, "fetchable": any(row["address"] for row in rows)},
    )


@for_site(Role.ADMIN)
def supply(request: SignedInRequest, provision_id: int) -> HttpResponse:
    provision = get_object_or_404(missing_objects(), pk=provision_id)
    judgments = list(judgments_wanting(provision))
    form = SupplyForm(request.POST or None, request.FILES or None, initial={"on": min(each.day for each in judgments)})
    if form.is_valid():
        files, text, on = (form.cleaned_data[name] for name in ("files", "text", "on"))
        if files:
            return redirect("job", request_supply(provision=provision, uploaded=[files], on=on, by=request.user).pk)
        with refusals_into(form):
            return redirect(supply_text(provision=provision, text=text, on=on, by=request.user))
    context = {
        "form": form,
        "provision": provision,
        "judgments": judgments,
        "places": places_wanted([provision.act_name]).get(provision.act_name),
        "fetchable": not provision.code_id and address_of(provision),
    }
    return render(request, "judgments/supply.html", context)
