from django.db.models import Q, QuerySet

from legalindex.accounts.models import User
from legalindex.audit.models import AuditEntry


def log_action(*, by: User | None, action: str, subject: object = "", index_id: int | None = None) -> None:
    """`action` is a short English phrase, marked with `gettext_noop`. `by` is None for the command line."""
    AuditEntry.objects.create(made_by=by, action=action, subject=str(subject), index_id=index_id)


def audit_entries(containing: str = "") -> QuerySet[AuditEntry]:
    """Newest first."""
    entries = AuditEntry.objects.select_related("made_by", "index").order_by("-pk")
    if text := containing.strip()[:200]:
        return entries.filter(
            Q(action__icontains=text) | Q(subject__icontains=text) | Q(made_by__username__iexact=text)
        )
    return entries


NAMED_IN_LOG = 20


def titles_for_log(titles: list[str]) -> str:
    more = f"; … ({len(titles)})" if len(titles) > NAMED_IN_LOG else ""
    return "; ".join(title[:100] for title in titles[:NAMED_IN_LOG]) + more
