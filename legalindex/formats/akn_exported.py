"""Akoma Ntoso as this program exports it, which reads back exactly: ids, kinds, text, links and topics."""

from collections import defaultdict

from legalindex.formats.dates import parse_date
from legalindex.formats.lines import Line, provision_of
from legalindex.formats.markup import Element
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import KINDS, PARTICULARS, STATUSES, FormatError, Link, ParsedCode, particulars_in

OWN = "{urn:legalindex}"


def is_exported(act: Element) -> bool:
    return bool(_record(act).get(f"{OWN}id"))


def read_exported(act: Element, name: str) -> ParsedCode:
    record = _record(act)
    topics = defaultdict(list)
    for keyword in act.iterfind("meta/classification/keyword"):
        topics[keyword.get("href", "").removeprefix("#")].append(keyword.get("value", ""))

    def filing(element: Element, address: str | None) -> tuple[str, ...] | None:
        return () if element.get(f"{OWN}no-topic") == "true" else tuple(topics.get(address, ())) or None

    provisions = []
    for element in act.iterfind(f"body//*[@{OWN}id]"):
        kind = element.get(f"{OWN}kind", "article")
        if kind not in KINDS:
            raise FormatError(
                gettext(
                    '{name}, line {line}: "{kind}" is not a kind of provision. Export it again.',
                    name=name,
                    line=element.sourceline,
                    kind=kind,
                )
            )
        titles = [ancestor.findtext("heading") for ancestor in element.iterancestors()]
        provision = provision_of(
            map(_verbatim, element.iterfind("content/p")),
            kind=kind,
            number=element.findtext("num", ""),
            heading=element.findtext("heading", ""),
            path=tuple(title for title in reversed(titles) if title is not None),
        )
        provision.key, provision.topics = element.get(f"{OWN}id"), filing(element, element.get("eId"))
        provision.filed = _particulars(element)
        provision.status = status if (status := element.get(f"{OWN}status")) in STATUSES else ""
        provisions.append(provision)
    aliases = [(each.get("name"), each.get("value", "")) for each in act.iterfind("meta/*/FRBRWork/FRBRalias")]
    return ParsedCode(
        key=record.get(f"{OWN}id"),
        title=dict(aliases).get("title", ""),
        provisions=provisions,
        language=record.get(f"{OWN}language", ""),
        aliases=tuple(value for kind, value in aliases if kind == "alias"),
        jurisdiction=record.get(f"{OWN}jurisdiction", ""),
        date=parse_date(record.get(f"{OWN}date", "")),
        repealed_on=parse_date(record.get(f"{OWN}repealed", "")),
        topics=filing(record, ""),
        filed=_particulars(record),
        partial=record.get(f"{OWN}partial") == "true",
        excerpts_only=record.get(f"{OWN}excerpts-only") == "true",
        recognised=record.get(f"{OWN}recognised") == "true",
    )


def _record(act: Element) -> Element:
    """Version 0.2.0 and earlier put the record's attributes on the act itself."""
    return next(act.iterfind(f"meta/proprietary/record[@{OWN}id]"), act)


def _particulars(element: Element) -> dict[str, str]:
    return particulars_in({name: element.get(f"{OWN}filed-{name}") for name in PARTICULARS})


def _verbatim(paragraph: Element) -> Line:
    text, links = paragraph.text or "", []
    for child in paragraph:
        words = "".join(child.itertext()) if isinstance(child.tag, str) else ""
        if child.tag == "ref" and words:
            links.append(Link(len(text), len(text) + len(words), child.get(f"{OWN}address") or child.get("href", "")))
        text += words + (child.tail or "")
    return Line(text, tuple(links))
