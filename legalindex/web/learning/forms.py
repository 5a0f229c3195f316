from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.choices import LARGEST_SEED
from legalindex.learning.reports import DEFAULT_BUDGET, LARGEST_BUDGET
from legalindex.web.learning import names


def _some_of(label: Any, choices: dict[str, Any], **options: Any) -> forms.Field:
    return forms.MultipleChoiceField(label=label, choices=choices, widget=forms.CheckboxSelectMultiple, **options)


class LearningForm(forms.Form):
    method = forms.ChoiceField(
        label=_("Method"),
        choices=names.METHOD_NAMES,
        help_text=_("The blend is nearly always best. An evaluation compares the methods on your own decisions."),
    )
    semantic = forms.BooleanField(
        label=_("Let the blend compare meaning as well as words"),
        required=False,
        help_text=_("This uses a language model on your own server. Articles are read in the background."),
    )
    compressor = forms.ChoiceField(label=_("Compressor, for the compression methods"), choices=names.COMPRESSOR_NAMES)
    exact = forms.BooleanField(
        label=_("Compress against every decided text, in full"),
        required=False,
        help_text=_("As the 2013 paper does. It can take hours on a large index, and is seldom more accurate."),
    )
    balance = forms.ChoiceField(label=_("Topics of unequal size, for AMDL"), choices=names.BALANCE_NAMES)
    seed = forms.IntegerField(
        label=_("Seed"),
        min_value=0,
        max_value=LARGEST_SEED,
        help_text=_("Training draws lots. The same seed and the same decisions give the same model."),
    )


class EvaluationForm(forms.Form):
    methods = _some_of(_("Methods to compare"), names.METHOD_NAMES)
    split = forms.ChoiceField(
        label=_("Which decisions to hold back"),
        widget=forms.RadioSelect,
        initial="code",
        choices={
            "code": _("Whole codes, as when a new code arrives"),
            "random": _("Articles at random, as when a code is partly filed"),
            "both": _("Both, to see the gap between them"),
        },
    )
    without_titles = forms.BooleanField(label=_("Also try without titles and headings"), required=False)
    references = _some_of(_("Also try each article"), names.REFERENCE_NAMES, required=False)


class SimulationForm(forms.Form):
    strategies = _some_of(_("Orders of the queue"), names.STRATEGY_NAMES, initial=list(names.STRATEGY_NAMES))
    budget = forms.IntegerField(
        label=_("Decisions to replay"), min_value=1, max_value=LARGEST_BUDGET, initial=DEFAULT_BUDGET
    )


class SupportForm(forms.Form):
    file = forms.FileField(label=_("Upload a file"), required=False, help_text=_("PDF, Word, HTML or plain text."))
    text = forms.CharField(label=_("Or paste the text"), required=False, widget=forms.Textarea)
    title = forms.CharField(label=_("Title (optional)"), required=False, max_length=200)

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["text"]):
            raise forms.ValidationError(_("Either choose a file or paste a text."))
