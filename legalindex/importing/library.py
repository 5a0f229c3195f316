"""Adding codes that the library already has to an index."""

from collections.abc import Sequence

from django.utils.translation import gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action, titles_for_log
from legalindex.indexing.filing.alignment import join_index
from legalindex.indexing.filing.locks import lock_codes
from legalindex.learning.scheduling import request_shortlists
from legalindex.legislation.access import codes_named, codes_open_to
from legalindex.legislation.services import changing_library
from legalindex.topics.models import Index


@changing_library()
def add_library_codes(*, index: Index, keys: Sequence[str], by: User) -> int:
    """Bring codes that this admin can already read into an index. Returns how many were new to it."""
    codes = codes_named(codes_open_to(by), keys)
    lock_codes([code.pk for code in codes], joining=index)
    joined = join_index(index=index, code_ids=[code.pk for code in codes])
    added = [code.title for code in codes if code.pk in joined]
    if added:
        request_shortlists(index)
        log_action(by=by, action=gettext_noop("added codes"), subject=titles_for_log(added), index_id=index.pk)
    return len(added)
