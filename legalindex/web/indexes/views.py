from copy import copy

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role, site_role
from legalindex.administration.indexes import change_settings, delete_index, has_decisions, has_legislation, start_index
from legalindex.indexing.filing.retraining import TRAIN
from legalindex.jobs.queries import latest_job
from legalindex.learning.scheduling import failed_embedding
from legalindex.topics.models import Index
from legalindex.topics.queries import is_index_title
from legalindex.web.access import SignedInRequest, for_index, for_site
from legalindex.web.forms import refusals_into
from legalindex.web.home.agenda import agendas_of
from legalindex.web.learning.forms import SemanticField
from legalindex.web.navigation import Menu, links_in

# In the order in which an index is built. Pages that are not named come under the last heading.
SECTIONS = [
    (_("Topics"), ["draft-tree", "import-topics", "tree", "tree-health"]),
    (
        _("Legislation"),
        ["import-codes", "fetch-to-index", "add-codes", "import-filings", "index-add-judgments", "index-imports"],
    ),
    (_("The team"), ["members", "progress", "review-settings"]),
    (_("Suggestions"), ["learning", "support", "evaluations", "simulations"]),
]
REST = _("Publishing and settings")


class NewIndexForm(forms.ModelForm):
    semantic = SemanticField()

    class Meta:
        model = Index
        fields = ["title", "description", "unit"]
        widgets = {"unit": forms.RadioSelect}

    def clean_title(self) -> str:
        """So a form that is sent twice makes one index."""
        title: str = self.cleaned_data["title"]
        if is_index_title(title):
            raise forms.ValidationError(_("There is an index with this title already."))
        return title


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Index
        fields = ["title", "description", "unit", "leaves_only", "open_suggestions"]
        widgets = {"unit": forms.RadioSelect}


class DeletionForm(forms.Form):
    confirm = forms.BooleanField(label=_("I understand that this cannot be undone"))


@for_site(Role.ADMIN)
def new_index(request: SignedInRequest) -> HttpResponse:
    form = NewIndexForm(request.POST or None)
    if form.is_valid():
        with refusals_into(form):
            return redirect("manage", start_index(by=request.user, **form.cleaned_data).slug)
    return render(request, "indexes/new.html", {"form": form})


@for_index(Role.ADMIN)
def manage(request: SignedInRequest, index: Index) -> HttpResponse:
    cards = {
        link.view: {"label": link.label, "summary": link.summary, "url": reverse(link.view, args=[index.slug])}
        for link in links_in(Menu.MANAGE)
    }
    sections = [(title, [cards.pop(view) for view in views]) for title, views in SECTIONS]
    context = {
        "index": index,
        "sections": [*sections, (REST, list(cards.values()))],
        "tasks": agendas_of(request.user, index)[index.pk].tasks,
        "training": latest_job(TRAIN, index.pk),
        "failed_embedding": failed_embedding(index),
    }
    return render(request, "indexes/manage.html", context)


@for_index(Role.ADMIN)
def index_settings(request: SignedInRequest, index: Index) -> HttpResponse:
    # A copy, since validation writes to the instance, and the page must not show values that were refused.
    form = SettingsForm(request.POST or None, instance=copy(index))
    form.fields["unit"].disabled = has_legislation(index)
    form.fields["unit"].help_text = _("What is filed can change only while the index has no legislation.")
    if form.is_valid():
        with refusals_into(form):
            change_settings(index=index, by=request.user, **form.cleaned_data)
            messages.success(request, _("The settings are saved."))
            return redirect("manage", index.slug)
    context = {"index": index, "form": form, "deletes": site_role(request.user) == Role.ADMIN}
    return render(request, "indexes/settings.html", context)


@for_site(Role.ADMIN)
def confirm_deletion(request: SignedInRequest, slug: str) -> HttpResponse:
    index = get_object_or_404(Index, slug=slug)
    form = DeletionForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_into(form):
            delete_index(index=index, by=request.user)
            messages.success(request, _("The index is deleted. Its legislation stays in the library."))
            return redirect("home")
    return render(request, "indexes/delete.html", {"doomed": index, "form": form, "kept": has_decisions(index)})
