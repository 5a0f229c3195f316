import uuid
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role

HIGHER_ROLES = [
    (Role.EXPERT, _("Expert: also files articles")),
    (Role.ADMIN, _("Admin: also imports, edits topics, publishes and invites")),
]
INDEX_ROLES = [(Role.READER, _("Reader: sees this index, its private drafts too")), *HIGHER_ROLES]
SITE_ROLES = [
    (Role.VISITOR, _("None: only the roles that single indexes give")),
    (Role.READER, _("Reader: sees everything, private drafts too")),
    *HIGHER_ROLES,
]


def role_field(label: Any, choices: list) -> forms.Field:
    return forms.TypedChoiceField(label=label, choices=choices, coerce=lambda n: Role(int(n)), widget=forms.RadioSelect)


class OnceForm(forms.Form):
    """Its token lets a view tell a double click or a reload from a new request."""

    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4, required=False)

    def clean_token(self) -> uuid.UUID:
        return self.cleaned_data["token"] or uuid.uuid4()


class NameForm(forms.Form):
    name = forms.CharField(label=_("User name"), help_text=_("For signing in. Without spaces."), max_length=150)


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=_("New password"),
        help_text=_("At least 10 characters."),
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        label=_("The same password again"), strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError(_("The two passwords differ."))


class FirstAdminForm(PasswordForm, NameForm):
    pass


class ChangePasswordForm(PasswordForm):
    current = forms.CharField(
        label=_("Current password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    field_order = ["current"]


class AddressForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address"))


class PersonForm(forms.Form):
    full_name = forms.CharField(label=_("Full name"), max_length=150, required=False)
    email = forms.EmailField(label=_("E-mail address"), required=False)
    role = role_field(_("Role in every index"), SITE_ROLES)


class EditPersonForm(PersonForm):
    """It also carries the values that it was drawn with, so that a page left open undoes nobody's change."""

    seen = forms.JSONField(widget=forms.HiddenInput, required=False)

    def clean_seen(self) -> dict[str, Any]:
        seen = self.cleaned_data["seen"]
        return seen if isinstance(seen, dict) else {}


class SiteInvitationForm(OnceForm, PersonForm, NameForm):
    pass


class IndexInvitationForm(OnceForm, PersonForm, NameForm):
    role = role_field(_("Role in this index"), INDEX_ROLES)


class TokenForm(OnceForm):
    name = forms.CharField(label=_("What the token is for"), max_length=100)
