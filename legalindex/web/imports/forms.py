from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from legalindex.formats.encodings import ENCODINGS
from legalindex.formats.limits import MAX_KEY_LENGTH
from legalindex.legislation.models import Edition
from legalindex.web.forms import DayField
from legalindex.web.languages import LanguageSelect


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file, initial) for file in data or ()]


def language_field(help_text: Any = "") -> forms.Field:
    invalid = {"invalid": _('Use two letters, such as "en" or "nl".')}
    return forms.RegexField(
        r"^[A-Za-z]{2,3}\Z",
        label=_("Language"),
        required=False,
        strip=True,
        widget=LanguageSelect,
        help_text=help_text,
        error_messages=invalid,
    )


def encoding_field() -> forms.Field:
    return forms.ChoiceField(
        label=_("Encoding"),
        required=False,
        choices=[("", _("Work it out")), *((name, _(label)) for name, label in ENCODINGS.items())],
        help_text=_("For text and CSV files. Choose one only if letters come out wrong."),
    )


class CodesForm(forms.Form):
    chosen = FilesField(
        label=_("Files"),
        required=False,
        allow_empty_file=True,
        help_text=_("Word, PDF, a publisher's XML or HTML, text, a spreadsheet, or a ZIP of these. Up to 200 MB."),
    )
    text = forms.CharField(label=_("Or paste the text of one act"), required=False, strip=False, widget=forms.Textarea)
    title = forms.CharField(label=_("Title of the pasted act"), required=False, max_length=2000)
    language = language_field()
    encoding = encoding_field()


class TopicsForm(forms.Form):
    chosen = FilesField(
        label=_("File"),
        required=False,
        widget=ManyFilesInput(attrs={"multiple": False}),
        help_text=_("A spreadsheet, an indented text file, SKOS, or an Annif vocabulary."),
    )
    text = forms.CharField(label=_("Or paste an indented outline"), required=False, strip=False, widget=forms.Textarea)
    language = language_field(_("For a tree in several languages: the one to work in."))
    encoding = encoding_field()


class FilingsForm(forms.Form):
    chosen = FilesField(
        label=_("File"),
        required=False,
        widget=ManyFilesInput(attrs={"multiple": False}),
        help_text=_("A spreadsheet (Excel or CSV), or an export of an index or of its decisions."),
    )
    text = forms.CharField(
        label=_("Or paste the rows, with their header"), required=False, strip=False, widget=forms.Textarea
    )
    encoding = encoding_field()


class DetailsForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=5000)
    key = forms.CharField(
        label=_("Id"),
        max_length=MAX_KEY_LENGTH,
        help_text=_("With the id of an act in the library, this becomes a new edition of that act."),
    )
    language = language_field()
    date = DayField(
        label=_("This text applies from"),
        required=False,
        help_text=_("Without a day, it is in force from now, and its day is shown as unknown."),
    )
    partial = forms.BooleanField(label=_("Tell readers that this is only a part of the act"), required=False)
    left_out = forms.BooleanField(label=_("Leave this act out of the import"), required=False)


class LabelForm(forms.Form):
    # The form for splitting, on the same page, has fields of these names.
    prefix = "own"

    number = forms.CharField(label=_("Number"), required=False, max_length=100)
    heading = forms.CharField(label=_("Heading"), required=False, max_length=2000)


class SplitForm(forms.Form):
    line = forms.TypedChoiceField(label=_("The new article starts at"), coerce=int)
    number = forms.CharField(label=_("Its number"), max_length=100)
    heading = forms.CharField(label=_("Its heading"), required=False, max_length=2000)


class MatchForm(forms.Form):
    continues = forms.ChoiceField(label=_("It continues"), required=False)


class RowForm(forms.Form):
    code = forms.CharField(label=_("Act"), help_text=_("Its id, title or other name."))
    article = forms.CharField(
        label=_("Article"), required=False, help_text=_('Such as "5", "5(2)", "3-7" or "Annex II".')
    )
    edition = forms.ChoiceField(label=_("Numbered as in"), required=False)
    part = forms.CharField(label=_("Paragraph"), required=False)
    chapter = forms.CharField(label=_("Chapter"), required=False)
    annex = forms.CharField(label=_("Annex"), required=False)
    topics = forms.CharField(
        label=_("Topics"), required=False, widget=forms.Textarea, help_text=_("By id, name or path, one on each line.")
    )
    alike = forms.BooleanField(label=_("Correct other rows with the same mistake too"), required=False, initial=True)

    def offer_editions(self, editions: list[Edition]) -> None:
        if len(editions) < 2:
            del self.fields["edition"]
            return
        names = [(each.pk, render_to_string("reader/_edition.html", {"edition": each}).strip()) for each in editions]
        names[0] = (names[0][0], str(_("The edition in force")))
        self.fields["edition"].choices = [("", ""), *names]  # type: ignore[attr-defined]


class RepealForm(forms.Form):
    on = DayField(label=_("Repealed from"), required=False, help_text=_("Leave it empty if the act is not repealed."))
