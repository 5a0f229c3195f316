"""The one-time links that a server prints as it starts."""

from django.conf import settings
from django.urls import reverse

from legalindex.accounts.models import OneTimeLink, User
from legalindex.accounts.queries import needs_first_admin
from legalindex.administration.accounts import issue_link


def announce_address(local_address: str) -> str:
    """The address that people use. It is noted for the commands that print links while no setting gives it."""
    (settings.DATA / "address").write_text(local_address)
    return site_address()


def site_address() -> str:
    noted = settings.DATA / "address"
    return settings.SITE_URL or (noted.read_text() if noted.exists() else "http://127.0.0.1:8000")


def first_admin_invitation(address: str) -> str | None:
    if not needs_first_admin():
        return None
    secret = issue_link(purpose=OneTimeLink.Purpose.FIRST_ADMIN)
    return f"Create the first admin with this one-time link: {address}{reverse('first-admin', args=[secret])}"


def sign_in_invitation(address: str, user: User) -> str:
    secret = issue_link(purpose=OneTimeLink.Purpose.SIGN_IN, user=user)
    return f"Sign in with this one-time link: {address}{reverse('sign-in-link', args=[secret])}"
