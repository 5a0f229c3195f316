from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """`{{ form }}` gives an error summary, then each field with its label, help and errors."""

    form_template_name = "_form.html"
    field_template_name = "_field.html"


@contextmanager
def refusals_into(form: BaseForm) -> Iterator[None]:
    """A service's refusal leaves the block, and shows above the form."""
    try:
        yield
    except ValidationError as refusal:
        form.add_error(None, refusal.messages)
