"""Which act a file is, when an admin corrects it in a preview, and when the same file comes again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from legalindex.accounts.models import User
from legalindex.formats import celex
from legalindex.formats.dates import find_date
from legalindex.formats.parsed import ParsedCode
from legalindex.legislation.access import codes_managed_by
from legalindex.legislation.models import Edition
from legalindex.legislation.planning import file_digest, plan_editions, with_act_date_apart
from legalindex.legislation.queries import placements_in, provision_at


def as_corrected_before(codes: Sequence[ParsedCode], by: User | None) -> Iterator[ParsedCode]:
    """Codes as they were just read. One that an admin has corrected and imported before gets those corrections."""
    corrected = Edition.objects.exclude(file_digest="").order_by("pk")
    if by:
        corrected = corrected.filter(code__in=codes_managed_by(by))
    editions = dict(corrected.values_list("file_digest", "pk"))
    for parsed in map(_undated_if_amended, map(with_act_date_apart, codes)):
        if editions and (pk := editions.get(file_digest(parsed))):
            yield _as_stored(parsed, Edition.objects.select_related("code").get(pk=pk))
        else:
            yield parsed


def follow_title(parsed: ParsedCode, *, title: str, key: str) -> None:
    """Call it once a correction is applied, with the `title` and `key` from before it.

    An id that was made from the title is made again from the corrected one, unless the admin has given another.
    So is the act's own date.
    """
    if parsed.title != title and parsed.source:
        before, after = (day and day.isoformat() for day in map(find_date, (title, parsed.title)))
        if parsed.catalogue.get("act_date") == before:
            parsed.catalogue.pop("act_date", None)
            parsed.catalogue |= {"act_date": after} if after else {}
    if parsed.key != key:
        parsed.keyed_by_title = False
    elif parsed.keyed_by_title and parsed.title != title:
        parsed.key = ""
        if parsed.source:
            celex.identify(parsed)
            parsed.aliases = tuple(filter(None, parsed.aliases))


def _undated_if_amended(parsed: ParsedCode) -> ParsedCode:
    """An EU act with only its own date is the act as adopted, unless the library has another text for that day."""
    has_only_own_date = parsed.source and parsed.date and parsed.date == find_date(parsed.title)
    if not has_only_own_date:
        return parsed
    (plan,) = plan_editions([parsed])
    is_amended = not plan.known and any(edition.day == parsed.date for edition in plan.editions)
    return replace(parsed, date=None) if is_amended else parsed


def _as_stored(parsed: ParsedCode, edition: Edition) -> ParsedCode:
    as_read = {provision.key: provision for provision in parsed.provisions}
    provisions = [provision_at(placement) for placement in placements_in(edition.pk)]
    for provision in provisions:
        if read := as_read.get(provision.key):
            provision.topics, provision.filed = read.topics, read.filed
    return replace(
        parsed,
        key=edition.code.key,
        title=edition.title,
        language=edition.code.language,
        date=edition.day,
        partial=edition.partial,
        provisions=provisions,
        other_title="",
        warnings=[],
        doubts=[],
    )
