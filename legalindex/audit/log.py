from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from legalindex.accounts.models import User
from legalindex.audit.models import AuditEntry


def log_action(*, by: User | None, action: str, subject: object = "", index_id: int | None = None) -> None:
    """`action` is a short English phrase, marked with `gettext_noop`. `by` is None for the command line."""
    AuditEntry.objects.create(made_by=by, action=action, subject=str(subject), index_id=index_id)


def audit_entries(containing: str = "") -> QuerySet[AuditEntry]:
    """Newest first."""
    entries = AuditEntry.objects.select_related("made_by", "index").order_by("-pk")
    if text := containing.strip()[:200]:
        # The page shows an action in the reader's language, and a person by their full name.
        actions = AuditEntry.objects.values_list("action", flat=True).distinct()
        shown = Q(action__in=[action for action in actions if text.casefold() in gettext(action).casefold()])
        columns = ("action", "subject", "made_by__username", "made_by__first_name", "index__title")
        return entries.filter(Q(shown, *((f"{column}__icontains", text) for column in columns), _connector=Q.OR))
    return entries


NAMED_IN_LOG = 20


def titles_for_log(titles: list[str]) -> str:
    more = f"; … ({len(titles)})" if len(titles) > NAMED_IN_LOG else ""
    return "; ".join(title[:100] for title in titles[:NAMED_IN_LOG]) + more
