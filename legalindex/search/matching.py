"""The one place where the two databases differ: finding which wordings have a phrase."""

from collections.abc import Collection

from django.db import connection

from legalindex.hints import numbers
from legalindex.search.terms import Phrase


def wordings_with(phrase: Phrase, candidates: Collection[int]) -> list[int]:
    """The ids of wordings that have these terms in a row. Terms hold only letters, marks, digits and "_".

    `candidates` have all the terms. PostgreSQL reads those, since its full-text index could tell it no more than that:
    it has no places beyond a text's 16,383rd word. SQLite's has, and may name other wordings too.
    """
    if not candidates:
        return []
    run = " ".join(phrase)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT rowid FROM search_fts WHERE search_fts MATCH %s", [f'"{run}"'])
        else:
            cursor.execute(
                "SELECT wording_id FROM search_searchtext WHERE wording_id = ANY(%s) AND strpos(terms, %s) > 0",
                [f"{{{numbers(candidates)}}}", f" {run} "],
            )
        return [pk for (pk,) in cursor.fetchall()]
