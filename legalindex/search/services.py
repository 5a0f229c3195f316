"""Keeping the search index in step with the library. Deleting a wording or a code deletes its part."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext_lazy as _

from classifier.words import words_of
from legalindex.bulk import in_batches, insert_rows
from legalindex.jobs.kinds import UPGRADE, JobKind, Progress
from legalindex.legislation.models import Code, Placement, Wording
from legalindex.search.counts import TermCounts, count_terms
from legalindex.search.embedding import request_library_embeddings
from legalindex.search.models import SearchedCode, SearchText
from legalindex.search.terms import searchable

INDEX_LIBRARY = JobKind("index-library", _("Rebuilding the search index"), UPGRADE)
WORDINGS_AT_ONCE = 2000
CODES_AT_ONCE = 25
# By heading, text and language.
Terms = dict[tuple[str, str, str], str]


def prepare_terms(texts: Iterable[tuple[str, str, str]]) -> Terms:
    """For wordings about to be imported, so that the transaction is spared the stemming."""
    return {text: searchable(*text) for text in texts}


@transaction.atomic(savepoint=False)
def make_searchable(code_ids: Iterable[int], prepared: Terms | None = None) -> None:
    """Call it whenever a code's text, language or edition in force has changed. Safe to call again."""
    for codes in in_batches(code_ids):
        _index_wordings(codes, prepared or {})
        for some in in_batches(codes, CODES_AT_ONCE):
            _count_articles(some)
    request_library_embeddings()


@transaction.atomic
def rebuild() -> None:
    SearchText.objects.all().delete()
    make_searchable(Code.objects.values_list("pk", flat=True))


@INDEX_LIBRARY.handler
def index_library(progress: Progress) -> None:
    """Index the codes that an upgrade left without an index."""
    for codes in in_batches(Code.objects.filter(searched=None).values_list("pk", flat=True), CODES_AT_ONCE):
        make_searchable(codes)


def _index_wordings(code_ids: Collection[int], prepared: Terms) -> None:
    """The new wordings, and all of them if a code's language has changed."""
    indexed = SearchText.objects.filter(wording__article__code__in=code_ids)
    indexed.exclude(language=F("wording__article__code__language")).delete()
    missing = Wording.objects.filter(article__code__in=code_ids, search_text=None)
    for ids in in_batches(list(missing.order_by("pk").values_list("pk", flat=True)), WORDINGS_AT_ONCE):
        wordings = Wording.objects.filter(pk__in=ids).order_by("pk")
        rows = wordings.values_list("pk", "heading", "text", "article__code__language")
        terms = [(row[0], row[3], prepared.get(row[1:]) or searchable(*row[1:])) for row in rows]
        insert_rows(SearchText, ["wording", "language", "terms"], terms)


def _count_articles(code_ids: Collection[int]) -> None:
    in_force = dict(Code.objects.filter(pk__in=code_ids).values_list("pk", "edition"))
    placements = Placement.objects.filter(edition__in=in_force.values(), repealed=False).order_by("edition", "position")
    fields = "code", "pk", "wording", "wording__search_text__terms", "wording__heading", "wording__text"
    articles = defaultdict(list)
    # Far fewer than the words of the text, and so far quicker to tokenise.
    between_spaces = defaultdict[int, set[str]](set)
    for code, placement, wording, terms, heading, text in placements.values_list(*fields):
        articles[code].append((placement, wording, terms))
        between_spaces[code].update(heading.split(), text.split())
    rows = []
    for code in in_force:
        words = " ".join(set(words_of(" ".join(between_spaces[code]))))
        rows.append((code, secrets.randbits(63), words, *count_terms(articles[code])))
    SearchedCode.objects.filter(code__in=code_ids).delete()
    insert_rows(SearchedCode, ["code", "stamp", "words", *TermCounts._fields], rows)
