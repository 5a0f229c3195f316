from legalindex.accounts.models import AuditEntry, User


def log_action(*, by: User | None, action: str, subject: object = "", index_id: int | None = None) -> None:
    """`action` is a short English phrase, marked with `gettext_noop`. `by` is None for the command line."""
    AuditEntry.objects.create(made_by=by, action=action, subject=str(subject), index_id=index_id)
