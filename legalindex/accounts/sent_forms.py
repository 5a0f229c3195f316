"""Forms whose answer is a secret that is shown only once: an invitation link, or an API token.

The secret is worked out from a random token in the form. So a double click or a reload can show the same secret again,
though only its digest is stored.
"""

from uuid import UUID

from django.utils.crypto import salted_hmac

from legalindex.accounts.models import SentForm, User
from legalindex.accounts.queries import digest_of


def secret_for(user: User, form_token: UUID, subject: str) -> str:
    """The subject counts too, since the Back button lets people fill the same form in again for something else."""
    return salted_hmac("legalindex.sent-form", f"{user.pk}:{form_token}:{subject}", algorithm="sha256").hexdigest()[:48]


def is_first_sending(secret: str) -> bool:
    """Call it in the transaction that acts on the form. A second sending waits here until the first is done."""
    return SentForm.objects.get_or_create(digest=digest_of(secret))[1]
