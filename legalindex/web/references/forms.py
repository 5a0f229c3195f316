from django import forms
from django.utils.translation import gettext_lazy as _

from legalindex.legislation.references.corrections import LONGEST_ALIAS, LONGEST_WORDS


class CorrectionForm(forms.Form):
    start = forms.IntegerField(widget=forms.HiddenInput, required=False, min_value=0, max_value=10**9)
    words = forms.CharField(
        label=_("Words to link"), help_text=_("Exactly as they stand in the article."), max_length=LONGEST_WORDS
    )
    act = forms.CharField(
        label=_("Act"),
        help_text=_("Its title, another name for it, or its id."),
        required=False,
        max_length=2000,
    )
    number = forms.CharField(
        label=_("Article number"), help_text=_("Leave it empty for the whole act."), required=False, max_length=50
    )
    paragraph = forms.CharField(
        label=_("Paragraph number"), help_text=_("Such as 2, or 2(b) for a point."), required=False, max_length=20
    )
    unlinked = forms.BooleanField(label=_("These words should not be a link"), required=False)

    def clean(self) -> None:
        if not (self.cleaned_data.get("act") or self.cleaned_data.get("unlinked") or "act" in self.errors):
            self.add_error("act", _("Name the act, or say that these words should not be a link."))


class AliasForm(forms.Form):
    name = forms.CharField(
        label=_("Another name"),
        help_text=_("An abbreviation, a former title, or the act's type, date and number."),
        max_length=LONGEST_ALIAS,
    )


class SameActForm(forms.Form):
    name = forms.CharField(label=_("Cited as"), max_length=LONGEST_ALIAS)
    act = forms.CharField(label=_("Its title or id in the library"), max_length=2000)


class RemovalForm(forms.Form):
    remove = forms.IntegerField(min_value=0, max_value=2**62)
