from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest


class Renderer(TemplatesSetting):
    """`{{ form }}` gives an error summary, then each field with its label, help and errors."""

    form_template_name = "_form.html"
    field_template_name = "_field.html"


@contextmanager
def refusals_into(form: BaseForm) -> Iterator[None]:
    """Catch a `ValidationError` that a service raises in the block, and add it to the form's errors."""
    try:
        yield
    except ValidationError as refusal:
        form.add_error(None, refusal.messages)


class LinesField(forms.CharField):
    """Gives the lines that are not blank."""

    widget = forms.Textarea

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=100_000, **options)

    def clean(self, value: Any) -> list[str]:
        return [" ".join(line.split()) for line in super().clean(value).splitlines() if line.strip()]


class DayField(forms.DateField):
    """The browser's own date picker, which sends the year first in every language."""

    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    input_formats = ["%Y-%m-%d"]


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """As `refusals_into`, for an action without a form: the refusal is shown on the next page."""
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))
