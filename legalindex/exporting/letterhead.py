"""What every Word and Excel download says of where it comes from."""

from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from legalindex.exporting.extracts import in_words
from legalindex.publishing.identity import as_plain_text, site_identity


@dataclass(frozen=True)
class Letterhead:
    # The site's own address, without a closing slash.
    origin: str
    name: str
    # A PNG, or empty.
    logo: bytes
    disclaimer: str
    taken: str


def letterhead(origin: str) -> Letterhead:
    site = site_identity()
    taken = _("Taken from %(site)s on %(day)s.") % {"site": site.name, "day": in_words(timezone.localdate())}
    return Letterhead(origin, site.name, bytes(site.logo), as_plain_text(site.disclaimer), taken)
