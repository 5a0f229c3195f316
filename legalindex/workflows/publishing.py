"""Opening an index, codes or an edition to visitors, and closing them again."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from legalindex.accounts.audit import log_action
from legalindex.accounts.models import User
from legalindex.bulk import analyse
from legalindex.indexing.alignment import join_index
from legalindex.indexing.locks import lock_codes
from legalindex.learning.scheduling import request_shortlists
from legalindex.legislation.models import Code, Edition
from legalindex.legislation.services import lock_library
from legalindex.topics.access import codes_managed_by, codes_open_to
from legalindex.topics.models import Index
from legalindex.topics.services import update_index

NAMED_IN_LOG = 20


@transaction.atomic
def publish_index(*, index: Index, published: bool, by: User, with_codes: bool = False) -> None:
    lock_library()
    if with_codes:
        publish_in_index(index=index, codes=index.codes.all(), published=published, by=by)
    if index.published != published:
        update_index(index=index, published=published)
        action = gettext_noop("published the index") if published else gettext_noop("withdrew the index")
        log_action(by=by, action=action, subject=index, index_id=index.pk)


@transaction.atomic
def publish_in_index(*, index: Index, codes: QuerySet[Code], published: bool, by: User) -> int:
    """Codes that this admin manages change on the whole site, and others only in this index. Returns how many did."""
    lock_library()
    managed = codes.filter(pk__in=codes_managed_by(by))
    changed = set(managed.exclude(published=published).values_list("pk", flat=True))
    publish_codes(codes=managed, published=published, by=by, index=index)
    here = index.indexed_codes.filter(
        code__in=codes if published else codes.exclude(pk__in=managed), withheld=published
    )
    if titles := dict(here.values_list("code", "code__title")):
        here.update(withheld=not published)
        action = gettext_noop("showed codes in the index") if published else gettext_noop("hid codes in the index")
        log_action(by=by, action=action, subject=_listed(list(titles.values())), index_id=index.pk)
    return len(changed | titles.keys())


def withheld_notes(index: Index) -> list[str]:
    """What to tell an admin who has added codes."""
    count = index.indexed_codes.filter(withheld=True, index__published=True).count()
    note = _("Public codes that visitors will not see in this index until you publish them in it: %d.")
    return [note % count] if count else []


@transaction.atomic
def publish_codes(*, codes: QuerySet[Code], published: bool, by: User, index: Index | None = None) -> int:
    """All or none. Returns how many changed."""
    lock_library()
    changing = Code.objects.filter(pk__in=codes.values("pk")).exclude(published=published)
    if changing.exclude(pk__in=codes_managed_by(by)).exists():
        raise PermissionDenied(_("Only an admin of the site, or of the index that imported a code, can publish it."))
    titles = list(changing.values_list("title", flat=True))
    if titles:
        changing.update(published=published)
        # While PostgreSQL believes that no code is public, visitors' pages take twenty times as long.
        analyse(Code)
        action = gettext_noop("published codes") if published else gettext_noop("withdrew codes")
        log_action(by=by, action=action, subject=_listed(titles), index_id=index.pk if index else None)
    return len(titles)


@transaction.atomic
def publish_edition(*, edition: Edition, published: bool, by: User) -> None:
    if not codes_managed_by(by).filter(pk=edition.code_id).exists():
        raise PermissionDenied(_("Only an admin of the site, or of the index that imported a code, can publish it."))
    if Edition.objects.filter(pk=edition.pk).exclude(published=published).update(published=published):
        action = gettext_noop("published an edition") if published else gettext_noop("withdrew an edition")
        log_action(by=by, action=action, subject=f"{edition.title} ({edition.in_force_from})")
    edition.published = published


@transaction.atomic
def add_library_codes(*, index: Index, keys: Sequence[str], by: User) -> int:
    """Bring codes that this admin can already read into an index. Returns how many were new to it."""
    lock_library()
    codes = codes_named(codes_open_to(by), keys)
    lock_codes([code.pk for code in codes], joining=index)
    joined = join_index(index=index, code_ids=[code.pk for code in codes])
    added = [code.title for code in codes if code.pk in joined]
    if added:
        request_shortlists(index)
        log_action(by=by, action=gettext_noop("added codes"), subject=_listed(added), index_id=index.pk)
    return len(added)


def codes_named(among: QuerySet[Code], keys: Sequence[str]) -> QuerySet[Code]:
    """A code that is not among those given is refused as if it did not exist."""
    if not keys:
        raise ValidationError(_("Choose at least one code."))
    codes = among.filter(key__in=keys)
    if missing := set(keys) - set(codes.values_list("key", flat=True)):
        raise ValidationError(_('There is no code "%(key)s" here. Nothing was changed.') % {"key": min(missing)})
    return codes


def _listed(titles: list[str]) -> str:
    more = f"; … ({len(titles)})" if len(titles) > NAMED_IN_LOG else ""
    return "; ".join(title[:100] for title in titles[:NAMED_IN_LOG]) + more
