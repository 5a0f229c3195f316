from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.jobs.kinds import JobKind
from legalindex.topics.models import Index
from legalindex.web.access import SignedInRequest, for_index
from legalindex.workflows.uploads import IMPORT_CODES, IMPORT_TOPICS, request_import


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"))


@for_index(Role.ADMIN)
def upload_topics(request: SignedInRequest, index: Index) -> HttpResponse:
    return _upload(request, index, IMPORT_TOPICS)


@for_index(Role.ADMIN)
def upload_codes(request: SignedInRequest, index: Index) -> HttpResponse:
    return _upload(request, index, IMPORT_CODES)


def _upload(request: SignedInRequest, index: Index, kind: JobKind) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect("job", request_import(kind=kind, index=index, by=request.user, **form.cleaned_data).pk)
    return render(request, "imports/upload.html", {"index": index, "form": form, "kind": kind})
