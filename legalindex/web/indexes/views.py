from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from legalindex.accounts.models import Role
from legalindex.indexing.retraining import TRAIN
from legalindex.jobs.queries import latest_job
from legalindex.topics.models import Index
from legalindex.web.access import SignedInRequest, for_index, for_site
from legalindex.web.forms import refusals_into
from legalindex.workflows.indexes import change_settings, start_index


class NewIndexForm(forms.ModelForm):
    class Meta:
        model = Index
        fields = ["title", "description", "unit"]
        widgets = {"unit": forms.RadioSelect}


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Index
        fields = ["title", "description", "leaves_only", "open_suggestions"]


@for_site(Role.ADMIN)
def new_index(request: SignedInRequest) -> HttpResponse:
    form = NewIndexForm(request.POST or None)
    if form.is_valid():
        with refusals_into(form):
            return redirect("manage", start_index(by=request.user, **form.cleaned_data).slug)
    return render(request, "indexes/new.html", {"form": form})


@for_index(Role.ADMIN)
def manage(request: SignedInRequest, index: Index) -> HttpResponse:
    context = {
        "index": index,
        "has_topics": index.topics.exists(),
        "has_codes": index.codes.exists(),
        "training": latest_job(TRAIN, index.pk),
    }
    return render(request, "indexes/manage.html", context)


@for_index(Role.ADMIN)
def index_settings(request: SignedInRequest, index: Index) -> HttpResponse:
    form = SettingsForm(request.POST or None, instance=Index.objects.get(pk=index.pk))
    if form.is_valid():
        with refusals_into(form):
            change_settings(index=index, by=request.user, **form.cleaned_data)
            messages.success(request, _("The settings are saved."))
            return redirect("manage", index.slug)
    return render(request, "indexes/settings.html", {"index": index, "form": form})
