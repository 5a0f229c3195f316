"""An act's title, other names, repeal and catalogue record, derived from what files and admins have stated."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from legalindex.formats.parsed import CATALOGUE, ParsedCode
from legalindex.legislation.models import Code, Statement

# The columns of `Code` that are derived here.
DETAILS = ("aliases", "jurisdiction", "repealed_on", *CATALOGUE)
# The most characters that an admin can enter.
LONGEST = {
    "title": 5000,
    "act_type": 100,
    "jurisdiction": 200,
    "authority": 300,
    "official_link": 2000,
    "summary": 2000,
}
_DAYS = ("act_date", "repealed_on")


def stated_in(parsed: ParsedCode) -> dict[str, Any]:
    stated = {"aliases": list(parsed.aliases), "jurisdiction": parsed.jurisdiction, "repealed_on": parsed.repealed_on}
    return as_stored({name: value for name, value in (stated | parsed.catalogue).items() if value})


def as_stored(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value.isoformat() if isinstance(value, datetime.date) else value for name, value in values.items()}


def says_more(values: Mapping[str, Any], code: Code, earlier: Iterable[Statement]) -> bool:
    """Whether a file states anything that is neither so already, nor was stated before."""
    known = [as_stored({name: getattr(code, name) for name in DETAILS}), *(each.values for each in earlier)]
    aliases = {alias for each in known for alias in each.get("aliases", ())}
    others = ((name, value) for name, value in values.items() if name != "aliases")
    is_new = any(all(each.get(name) != value for each in known) for name, value in others)
    return is_new or not aliases.issuperset(values.get("aliases", ()))


def derive_details(codes: Collection[Code]) -> None:
    """Sets `DETAILS` on these codes, which have their edition in force, without saving them."""
    statements = defaultdict(list)
    stored = Statement.objects.filter(code__in=[code.pk for code in codes]).select_related("edition", "source")
    needed = ("code", "values", "edition__published", "edition__reversed", "edition__source", "source__reversed_at")
    for statement in stored.only(*needed).order_by("pk"):
        statements[statement.code_id].append(statement)
    for code in codes:
        assert code.edition
        values = _combined(_in_effect(statements[code.pk], code))
        for name in DETAILS:
            value = values.get(name) or Code._meta.get_field(name).get_default()  # type: ignore[union-attr]
            setattr(code, name, datetime.date.fromisoformat(value) if name in _DAYS and value else value)
        code.title = code.title or code.edition.title


def _in_effect(statements: Sequence[Statement], code: Code) -> list[Statement]:
    standing = [each for each in statements if not (each.source and each.source.reversed_at)]
    vouched = {each.edition_id for each in standing}

    def counts(statement: Statement) -> bool:
        edition, is_reversed = statement.edition, bool(statement.source and statement.source.reversed_at)
        if edition is None:
            # An admin's entry, or what an act had before its details were kept with its editions.
            return True
        # While the edition in force is withdrawn, so is the whole act.
        is_shown = edition.published or edition.pk == code.edition_id
        # An edition that was kept after its import's reversal keeps what its file said.
        was_kept = statement.source_id == edition.source_id and edition.pk not in vouched
        return is_shown and not edition.reversed and (was_kept or not is_reversed)

    return list(filter(counts, statements))


def _combined(statements: Sequence[Statement]) -> dict[str, Any]:
    """Other names add up. Otherwise the latest file counts, unless an admin has entered something else.

    A file can still repeal an act after an admin's entry, but not with a day that the admin has already overruled.
    """
    from_files: dict[str, Any] = {}
    entered: dict[str, Any] = {}
    aliases, repeals_stated = [], set()
    for statement in statements:
        if statement.source_id is None:
            entered |= statement.values
            continue
        from_files |= statement.values
        aliases += statement.values.get("aliases", ())
        if (day := statement.values.get("repealed_on")) and day not in repeals_stated:
            repeals_stated.add(day)
            entered.pop("repealed_on", None)
    return from_files | entered | {"aliases": list(dict.fromkeys(aliases))}
