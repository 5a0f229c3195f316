"""The page on which an admin edits an act's catalogue record."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.validators import MaxLengthValidator, URLValidator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from legalindex.importing.editions import edit_catalogue_record
from legalindex.legislation.access import codes_managed_by
from legalindex.legislation.details import LONGEST
from legalindex.web.access import SignedInRequest, for_signed_in
from legalindex.web.forms import DayField


class RecordForm(forms.Form):
    title = forms.CharField(label=_("Title"), help_text=_("Leave it empty for the title of the edition in force."))
    act_type = forms.CharField(label=_("Type"), help_text=_('Such as "Act", "Decree" or "By-law".'))
    jurisdiction = forms.CharField(label=_("Jurisdiction"))
    authority = forms.CharField(label=_("Authority"), help_text=_("The body that made it."))
    act_date = DayField(
        label=_("Date of the act"), help_text=_("The day on which it was made. Each edition has a day of its own.")
    )
    official_link = forms.CharField(
        label=_("Official link"), widget=forms.URLInput, validators=[URLValidator(["http", "https"])]
    )
    summary = forms.CharField(label=_("Summary"), widget=forms.Textarea({"rows": 4}))

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name, field in self.fields.items():
            # The form carries what it showed, so that an older tab saves only what was changed in it.
            field.required, field.show_hidden_initial = False, True
            if name in LONGEST:
                field.validators.append(MaxLengthValidator(LONGEST[name]))


@for_signed_in
def record(request: SignedInRequest, key: str) -> HttpResponse:
    code = get_object_or_404(codes_managed_by(request.user), key=key)
    shown = {name: getattr(code, name) for name in RecordForm.base_fields}
    form = RecordForm(request.POST if request.method == "POST" else None, initial=shown)
    if form.is_valid():
        changed = {name: form.cleaned_data[name] for name in form.changed_data if name in request.POST}
        edit_catalogue_record(code=code, by=request.user, **changed)
        messages.success(request, _("The catalogue record is saved."))
        return redirect(code)
    return render(request, "reader/record.html", {"code": code, "form": form})
