import json
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from legalindex.topics.edits import LONGEST_DESCRIPTION, LONGEST_LABEL, MOST_NAMES
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree


class Text(forms.CharField):
    """Browsers send line ends as CR LF, which must not count as an edit."""

    widget = forms.Textarea

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Lines(Text):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = [line.strip() for line in super().clean(value).split("\n") if line.strip()]
        if len(lines) > MOST_NAMES:
            raise ValidationError(_("Give at most %d lines.") % MOST_NAMES)
        return lines


class NamesByLanguage(Lines):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(": ".join, value.items())) if isinstance(value, dict) else value

    def clean(self, value: Any) -> dict[str, str]:  # type: ignore[override]
        names: dict[str, str] = {}
        for line in super().clean(value):
            language, _colon, name = (part.strip() for part in line.partition(":"))
            if not name:
                raise ValidationError(_('"%s" needs a language code, a colon and a name, as in "fr: Eau".') % line)
            if language in names:
                raise ValidationError(_('Give only one name for the language "%s".') % language)
            names[language] = name
        return names


class NewTopicForm(forms.Form):
    label = forms.CharField(label=_("Name"), max_length=LONGEST_LABEL, widget=forms.TextInput({"autofocus": True}))
    description = Text(
        label=_("Scope note"),
        required=False,
        max_length=LONGEST_DESCRIPTION,
        help_text=_("What belongs here, in the words that legislation uses. Experts see it, and suggestions use it."),
    )
    synonyms = Lines(
        label=_("Other names"), required=False, max_length=LONGEST_DESCRIPTION, help_text=_("One on each line.")
    )


class TopicForm(NewTopicForm):
    """Carries the values that it was opened with, so that saving it cannot undo a colleague's edit."""

    labels = NamesByLanguage(
        label=_("Names in other languages"),
        required=False,
        max_length=LONGEST_DESCRIPTION,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("One on each line, after its language code and a colon, as in “fr: Eau”."),
    )
    see_also = forms.MultipleChoiceField(
        label=_("See also"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Untick a link to remove it."),
    )
    seen = forms.JSONField(widget=forms.HiddenInput)

    def __init__(self, data: Any, *, tree: Tree, topic: Topic) -> None:
        names = ("label", "description", "synonyms", "labels", "see_also")
        self.stored = {name: getattr(topic, name) for name in names}
        super().__init__(data and data.copy(), initial=self.stored | {"seen": self.stored})
        links = dict.fromkeys([*topic.see_also, *(data.getlist("see_also") if data else ())])
        choices = [(key, tree.path(tree.by_key[key]) if key in tree.by_key else key) for key in links]
        self.fields["see_also"].choices = choices  # type: ignore[attr-defined]
        if not links:
            del self.fields["see_also"]

    def clean_seen(self) -> dict[str, Any]:
        if not isinstance(seen := self.cleaned_data["seen"], dict):
            raise ValidationError(_("Open this form again."))
        return seen

    def catch_up(self) -> None:
        """After an edit conflict, update the form so that saving again overwrites only what this admin changed."""
        seen, given = self.cleaned_data["seen"], self.cleaned_data
        caught_up = {
            name: now if given.get(name) != seen.get(name) else seen.get(name) for name, now in self.stored.items()
        }
        self.data["seen"] = json.dumps(caught_up)  # type: ignore[index]


class SplitForm(forms.Form):
    parts = Lines(
        label=_("New topics"),
        max_length=LONGEST_DESCRIPTION,
        widget=forms.Textarea({"autofocus": True}),
        help_text=_(
            "One on each line. A scope note may follow a colon, as in “Lakes: ponds, reservoirs, still water”."
        ),
    )

    def clean_parts(self) -> list[dict[str, str]]:
        parts = (line.partition(":") for line in self.cleaned_data["parts"])
        return [{"label": label.strip()[:LONGEST_LABEL], "description": note.strip()} for label, _colon, note in parts]


class AnswerForm(forms.Form):
    answer = forms.CharField(label=_("Answer to the expert"), required=False, max_length=2000)
