"""Messages to visitors, as text and as HTML, under the site's own name, logo and disclaimer."""

from email.mime.image import MIMEImage
from email.utils import formataddr, parseaddr
from typing import Any

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string

from legalindex.publishing.identity import as_plain_text, site_identity


def compose(*, to: str, subject: str, template: str, context: dict[str, Any]) -> EmailMultiAlternatives:
    """`template` names the two files in templates/mail/, without their endings."""
    site = site_identity()
    context = context | {"site": site, "site_url": settings.SITE_URL, "disclaimer": as_plain_text(site.disclaimer)}
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    message = EmailMultiAlternatives(
        " ".join(f"{site.name}: {subject}".split()),
        render_to_string(f"mail/{template}.txt", context),
        formataddr((name or site.name, address)),
        [to],
        headers={"Auto-Submitted": "auto-generated"},
    )
    message.attach_alternative(render_to_string(f"mail/{template}.html", context), "text/html")
    if site.logo_digest:
        # Attached, since an image fetched from the site would tell it who reads the message.
        logo = MIMEImage(bytes(site.logo), "png")
        logo["Content-ID"], logo["Content-Disposition"] = "<logo>", "inline"
        message.mixed_subtype = "related"  # type: ignore[attr-defined]
        message.attach(logo)
    return message
