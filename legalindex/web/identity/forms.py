from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from legalindex.publishing.accent import checked_accent
from legalindex.publishing.identity import FOOTER_PAGES, MAX_TEXT_LENGTH
from legalindex.publishing.logo import redrawn_as_png
from legalindex.publishing.models import SiteIdentity


def _text(label: Any, help_text: Any, *, max_length: int = MAX_TEXT_LENGTH, widget: Any = forms.Textarea) -> Any:
    """The form also sends the value that it showed, which tells what the admin changed."""
    return forms.CharField(
        label=label, help_text=help_text, max_length=max_length, widget=widget, required=False, show_hidden_initial=True
    )


class IdentityForm(forms.Form):
    name = _text(_("Name"), _("It heads every page, and signs mail and downloads."), max_length=100, widget=None)
    logo = forms.FileField(
        label=_("Logo"),
        help_text=_("A PNG, JPEG, WebP or GIF picture. It is shown beside the name."),
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)
    accent = _text(
        _("Accent colour"),
        _("For links and buttons, such as #1d4e7a. It must be dark enough to read on white."),
        max_length=20,
        widget=None,
    )
    introduction = _text(_("Introduction"), _("A few sentences for the home page: what is here, and who keeps it."))
    contact = _text(FOOTER_PAGES["contact"], _("How a reader reaches you, or reports a mistake."))
    disclaimer = _text(FOOTER_PAGES["disclaimer"], _("What the texts and the index may be relied on for."))
    privacy = _text(FOOTER_PAGES["privacy"], _("What you record about readers, and why."))
    accessibility = _text(FOOTER_PAGES["accessibility"], _("Your accessibility statement."))

    def __init__(self, data: Any = None, files: Any = None, *, identity: SiteIdentity) -> None:
        self.texts = [name for name, field in self.base_fields.items() if field.show_hidden_initial]
        super().__init__(data, files, initial={name: getattr(identity, name) for name in self.texts})
        if not identity.logo_digest:
            del self.fields["remove_logo"]

    def clean_accent(self) -> str:
        return checked_accent(self.cleaned_data["accent"])

    def clean_logo(self) -> bytes:
        return redrawn_as_png(file) if (file := self.cleaned_data["logo"]) else b""

    def typed(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in self.texts}

    def seen(self) -> dict[str, str]:
        return {name: self.data.get(self.add_initial_prefix(name), self.initial[name]) for name in self.texts}
