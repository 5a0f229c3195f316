"""Opening an index, codes or an edition to visitors, and closing them again."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action, titles_for_log
from legalindex.bulk import analyse
from legalindex.jobs.kinds import QUICK, JobKind
from legalindex.jobs.services import request_job
from legalindex.legislation.access import codes_managed_by
from legalindex.legislation.changes import record_changes
from legalindex.legislation.details import DETAILS, derive_details
from legalindex.legislation.models import Code, Edition
from legalindex.legislation.services import changing_library
from legalindex.publishing.coming import request_reminder
from legalindex.topics.models import Index
from legalindex.topics.services import update_index

ENTER_INTO_FORCE = JobKind("enter-into-force", gettext_lazy("Bringing new editions into force"), QUICK)


@changing_library()
def publish_index(*, index: Index, published: bool, by: User, with_codes: bool = False) -> None:
    if with_codes:
        publish_in_index(index=index, codes=index.codes.all(), published=published, by=by)
    if index.published != published:
        update_index(index=index, published=published)
        action = gettext_noop("published the index") if published else gettext_noop("withdrew the index")
        log_action(by=by, action=action, subject=index, index_id=index.pk)


@changing_library()
def publish_in_index(*, index: Index, codes: QuerySet[Code], published: bool, by: User) -> int:
    """Codes that this admin manages change on the whole site, and others only in this index. Returns how many did."""
    managed = codes.filter(pk__in=codes_managed_by(by))
    changed = set(managed.exclude(published=published).values_list("pk", flat=True))
    publish_codes(codes=managed, published=published, by=by, index=index)
    here = index.indexed_codes.filter(
        code__in=codes if published else codes.exclude(pk__in=managed), withheld=published
    )
    if titles := dict(here.values_list("code", "code__title")):
        here.update(withheld=not published)
        action = gettext_noop("showed codes in the index") if published else gettext_noop("hid codes in the index")
        log_action(by=by, action=action, subject=titles_for_log(list(titles.values())), index_id=index.pk)
    return len(changed | titles.keys())


@changing_library()
def publish_codes(*, codes: QuerySet[Code], published: bool, by: User, index: Index | None = None) -> int:
    """All or none. Returns how many changed."""
    changing = Code.objects.filter(pk__in=codes.values("pk")).exclude(published=published)
    if changing.exclude(pk__in=codes_managed_by(by)).exists():
        raise PermissionDenied(_("Only an admin of the site, or of the index that imported a code, can publish it."))
    titles = list(changing.values_list("title", flat=True))
    if titles:
        if published:
            # An act that is not yet in force at all has nothing to show but its first edition.
            Edition.objects.filter(pk__in=changing.values("edition"), embargoed=True).update(
                published=True, embargoed=False
            )
        changing.update(published=published)
        request_reminder()
        # While PostgreSQL believes that no code is public, visitors' pages take twenty times as long.
        analyse(Code)
        action = gettext_noop("published codes") if published else gettext_noop("withdrew codes")
        log_action(by=by, action=action, subject=titles_for_log(titles), index_id=index.pk if index else None)
    return len(titles)


@changing_library()
def publish_edition(*, edition: Edition, published: bool, by: User, until_its_day: bool = False) -> None:
    """A withdrawal lasts until the edition is published again, unless it is meant only `until_its_day`."""
    if not codes_managed_by(by).filter(pk=edition.code_id).exists():
        raise PermissionDenied(_("Only an admin of the site, or of the index that imported a code, can publish it."))
    if until_its_day and edition.in_force_from <= timezone.localdate():
        raise ValidationError(_("This edition's day has come. Publish it, or withdraw it."))
    state = {"published": published, "embargoed": until_its_day and not published}
    if Edition.objects.filter(pk=edition.pk).exclude(**state).update(**state):
        _follow_publication(Code.objects.get(pk=edition.code_id))
        request_reminder()
        action = gettext_noop("published an edition") if published else gettext_noop("withdrew an edition")
        if state["embargoed"]:
            action = gettext_noop("made an edition private until its day")
        log_action(by=by, action=action, subject=f"{edition.title} ({edition.in_force_from})")
    edition.published = published


def _follow_publication(code: Code) -> None:
    """What an edition's file says of the act comes and goes with it. The worker then updates links and filings."""
    before = [getattr(code, name) for name in DETAILS]
    derive_details([code])
    if before != [getattr(code, name) for name in DETAILS]:
        code.changes_on = timezone.localdate()
        code.save(update_fields=[*DETAILS, "changes_on"])
        record_changes([code.pk])
        request_job(ENTER_INTO_FORCE)
