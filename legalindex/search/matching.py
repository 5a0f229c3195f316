"""The one place where the two databases differ: asking a full-text index which wordings have a phrase."""

from django.db import connection

from legalindex.search.terms import Phrase


def wordings_with(phrase: Phrase) -> list[int]:
    """The ids of wordings that have these terms in a row. Terms hold only letters, marks, digits and "_"."""
    run = " ".join(phrase)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT rowid FROM search_fts WHERE search_fts MATCH %s", [f'"{run}"'])
        else:
            cursor.execute(
                """SELECT wording_id FROM search_searchtext
                WHERE string_to_array(terms, ' ') COLLATE "C" @> %s::text[] AND strpos(terms, %s) > 0""",
                [list(phrase), f" {run} "],
            )
        return [pk for (pk,) in cursor.fetchall()]
