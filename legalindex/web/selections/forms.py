import uuid
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from legalindex.publishing.models import Selection
from legalindex.publishing.selections import LONGEST_NAME, LONGEST_NOTE
from legalindex.web.forms import DayField

NEW = "new"


class AddForm(forms.Form):
    to = forms.ChoiceField(label=_("Selection"), widget=forms.RadioSelect)
    name = forms.CharField(
        label=_("Name of the new selection"),
        help_text=_("Such as the company or the case that it is for."),
        max_length=LONGEST_NAME,
        required=False,
    )
    key = forms.UUIDField(widget=forms.HiddenInput)

    def __init__(self, data: Any, own: list[Selection]) -> None:
        self.own = {str(selection.token): selection for selection in own}
        latest = max(own, key=lambda selection: selection.pk, default=None)
        super().__init__(data, initial={"to": str(latest.token) if latest else NEW, "key": uuid.uuid4()})
        choices = [*((token, each.name) for token, each in self.own.items()), (NEW, _("A new selection"))]
        self.fields["to"].choices = choices  # type: ignore[attr-defined]
        if not own:
            self.fields["to"].widget = forms.HiddenInput()

    def clean_name(self) -> str:
        if self.cleaned_data.get("to") == NEW and not self.cleaned_data["name"]:
            raise forms.ValidationError(_("Give the new selection a name."))
        return self.cleaned_data["name"]


class NoteField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser counts a line break as one character, and then sends two."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class EditForm(forms.Form):
    action = forms.ChoiceField(choices=[(each, each) for each in ("note", "remove", "rename", "checked", "delete")])
    item = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    note = NoteField(required=False, max_length=LONGEST_NOTE)
    seen = NoteField(required=False)
    name = forms.CharField(required=False, max_length=LONGEST_NAME)
    at = forms.DateTimeField(required=False)


class SinceForm(forms.Form):
    since = DayField(label=_("Or since this day"), required=False)
