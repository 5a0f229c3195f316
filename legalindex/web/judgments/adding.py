from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.base import ContentFile
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from legalindex.accounts.models import Role
from legalindex.administration.indexes import start_residual_index
from legalindex.formats.judgments import read_judgments
from legalindex.importing.judgments import delete_judgment, publish_judgments, request_import, request_queueing
from legalindex.importing.records import refusing_bad_files
from legalindex.judgments.models import Judgment
from legalindex.judgments.queries import indexes_with_judgments, judgments_with_key
from legalindex.topics.models import Index
from legalindex.topics.queries import all_indexes
from legalindex.web.access import SignedInRequest, for_index, for_site
from legalindex.web.forms import refusals_into
from legalindex.web.imports.forms import FilesField
from legalindex.web.judgments.reading import asked_for


class FileOrTextForm(forms.Form):
    files: Any = FilesField(label=_("Files"), required=False)
    text = forms.CharField(label=_("Or paste the text"), required=False, widget=forms.Textarea({"class": "tall"}))

    def clean(self) -> dict[str, Any]:
        if bool(self.cleaned_data.get("files")) == bool(self.cleaned_data.get("text")):
            raise forms.ValidationError(_("Choose a file, or paste a text, but not both."))
        return self.cleaned_data


class IndexForm(forms.Form):
    index = forms.ModelChoiceField(all_indexes(), to_field_name="slug")


class JudgmentsForm(FileOrTextForm):
    index = forms.ModelChoiceField(
        all_indexes(),
        to_field_name="slug",
        required=False,
        label=_("File the provisions that they rule on in"),
        empty_label=_("No index for now"),
    )


@for_site(Role.ADMIN)
def add(request: SignedInRequest) -> HttpResponse:
    slug = request.GET.get("index") or indexes_with_judgments().values_list("slug", flat=True).first()
    form = JudgmentsForm(request.POST or None, request.FILES or None, initial={"index": slug})
    return _start_import(request, form) or render(request, "judgments/add.html", {"form": form, "has_index": slug})


@for_index(Role.ADMIN)
def add_to_index(request: SignedInRequest, index: Index) -> HttpResponse:
    form = FileOrTextForm(request.POST or None, request.FILES or None)
    return _start_import(request, form, index) or render(
        request, "judgments/add.html", {"form": form, "has_index": True}
    )


def _start_import(request: SignedInRequest, form: FileOrTextForm, index: Index | None = None) -> HttpResponse | None:
    if form.is_valid():
        files, text = form.cleaned_data["files"], form.cleaned_data["text"]
        index = form.cleaned_data.get("index", index)
        with refusals_into(form), refusing_bad_files():
            if text:
                # Parsed here as well as in the job, so that a text that is refused stays in the form.
                name = str(_("Pasted text"))
                read_judgments(text.encode(), name)
                files = [ContentFile(text.encode(), name)]
            return redirect("job", request_import(uploaded=files, index=index, by=request.user).pk)
    return None


@for_site(Role.ADMIN)
@require_POST
def residual_subjects(request: SignedInRequest) -> HttpResponse:
    index = start_residual_index(by=request.user)
    messages.success(request, _("The index is ready. Now add the judgments whose provisions it should file."))
    return redirect(f"{reverse('add-judgments')}?index={index.slug}")


@for_site(Role.ADMIN)
@require_POST
def act_on_list(request: SignedInRequest) -> HttpResponse:
    """Publish, withdraw or queue all the judgments that match the list's filters."""
    judgments, form = asked_for(request, request.GET)[1], IndexForm(request.POST)
    if "publish" in request.POST:
        count = publish_judgments(judgments=judgments, published=request.POST["publish"] == "yes", by=request.user)
        messages.success(request, _("Judgments changed: %(count)d.") % {"count": count})
    elif form.is_valid():
        return redirect("job", request_queueing(judgments=judgments, by=request.user, **form.cleaned_data).pk)
    return redirect(f"{reverse('judgments')}?{request.GET.urlencode()}")


@for_site(Role.ADMIN)
@require_POST
def publish(request: SignedInRequest, key: str) -> HttpResponse:
    judgment, published = get_object_or_404(Judgment, key=key), request.POST.get("publish") == "yes"
    publish_judgments(judgments=judgments_with_key(key), published=published, by=request.user)
    return redirect(judgment)


@for_site(Role.ADMIN)
def remove(request: SignedInRequest, key: str) -> HttpResponse:
    judgment = get_object_or_404(Judgment, key=key)
    if request.method != "POST":
        return render(request, "judgments/remove.html", {"judgment": judgment})
    delete_judgment(judgment=judgment, by=request.user)
    messages.success(request, _("The judgment is removed."))
    return redirect("judgments")
