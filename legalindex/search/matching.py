"""The one place where the two databases differ: asking a full-text index which wordings have some terms."""

from collections.abc import Collection

from django.db import connection
from django.db.models.expressions import RawSQL

from legalindex.search.terms import Phrase


def wordings_with(choices: Collection[list[Phrase]]) -> RawSQL:
    """The ids of wordings that have every phrase of some choice. Terms hold only letters, digits and "_"."""
    if connection.vendor == "sqlite":
        query = " OR ".join("(" + " AND ".join(f'"{" ".join(phrase)}"' for phrase in one) + ")" for one in choices)
        return RawSQL("SELECT rowid FROM search_fts WHERE search_fts MATCH %s", [query])
    conditions, parameters = [], []
    for phrases in choices:
        runs = [f" {' '.join(phrase)} " for phrase in phrases if len(phrase) > 1]
        conditions.append("(vector @@ %s::tsquery" + " AND strpos(terms, %s) > 0" * len(runs) + ")")
        parameters += [" & ".join(f"'{term}'" for phrase in phrases for term in phrase), *runs]
    return RawSQL(f"SELECT wording_id FROM search_searchtext WHERE {' OR '.join(conditions)}", parameters)
