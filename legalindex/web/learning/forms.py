from typing import Any

from django import forms
from django.utils.functional import lazy
from django.utils.html import escape
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.choices import LARGEST_SEED
from classifier.semantic.files import DEFAULT_MODEL, DEFAULT_MODEL_MEGABYTES, libraries_installed
from legalindex.learning.embeddings import needs_download
from legalindex.learning.recipes import site_embedder
from legalindex.learning.reports import DEFAULT_BUDGET, LARGEST_BUDGET
from legalindex.web.learning import names


def _some_of(label: Any, choices: dict[str, Any], **options: Any) -> forms.Field:
    return forms.MultipleChoiceField(label=label, choices=choices, widget=forms.CheckboxSelectMultiple, **options)


class SemanticField(forms.BooleanField):
    """The tick that turns embeddings on. Its hint says what that will download."""

    def __init__(self) -> None:
        label, hint = _("Compare meaning as well as words"), lazy(_semantic_hint, str)()
        super().__init__(label=label, required=False, initial=libraries_installed, help_text=hint)


def _semantic_hint() -> str:
    if not libraries_installed():
        return gettext("This kind of computer cannot run the language model, so suggestions will go by words alone.")
    gain = gettext("Suggestions are better, above all at the start and across languages. No text leaves this server.")
    if not needs_download(site_embedder()):
        download = gettext("The language model is already here.")
    elif site_embedder() == DEFAULT_MODEL:
        download = gettext("A language model of %d MB is downloaded once from Hugging Face.") % DEFAULT_MODEL_MEGABYTES
    else:
        download = gettext("The language model %s is downloaded once from Hugging Face.") % escape(site_embedder())
    return f"{gain} {download}"


class LearningForm(forms.Form):
    method = forms.ChoiceField(
        label=_("Method"),
        choices=names.METHOD_NAMES,
        help_text=_("The blend is nearly always best. An evaluation compares the methods on your own decisions."),
    )
    semantic = SemanticField()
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
