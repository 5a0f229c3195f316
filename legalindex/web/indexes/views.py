from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _

from legalindex.accounts.models import Role
from legalindex.indexing.retraining import TRAIN, request_training
from legalindex.jobs.queries import latest_job
from legalindex.topics.models import Index
from legalindex.topics.services import create_index, update_index
from legalindex.web.access import Request, for_index, for_site
from legalindex.web.forms import refusals_into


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
def new_index(request: Request) -> HttpResponse:
    form = NewIndexForm(request.POST or None)
    if form.is_valid():
        stem, taken = slugify(form.cleaned_data["title"])[:60] or "index", {i.slug for i in Index.objects.all()}
        slug = next(s for s in [stem, *(f"{stem}-{n + 2}" for n in range(len(taken)))] if s not in taken)
        with refusals_into(form):
            return redirect("manage", create_index(slug=slug, **form.cleaned_data).slug)
    return render(request, "indexes/new.html", {"form": form})


@for_index(Role.ADMIN)
def manage(request: Request, index: Index) -> HttpResponse:
    context = {
        "index": index,
        "has_topics": index.topics.exists(),
        "has_codes": index.codes.exists(),
        "training": latest_job(TRAIN, index.pk),
    }
    return render(request, "indexes/manage.html", context)


@for_index(Role.ADMIN)
def index_settings(request: Request, index: Index) -> HttpResponse:
    form = SettingsForm(request.POST or None, instance=Index.objects.get(pk=index.pk))
    if form.is_valid():
        update_index(index=index, **form.cleaned_data)
        if "leaves_only" in form.changed_data:
            request_training(index)
        messages.success(request, _("The settings are saved."))
        return redirect("manage", index.slug)
    return render(request, "indexes/settings.html", {"index": index, "form": form})
