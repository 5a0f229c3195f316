"""Writes a code as Akoma Ntoso 3, with its topics as keywords. `akn_exported` reads it back."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from lxml import etree

from legalindex.formats.markup import Element
from legalindex.formats.parsed import ParsedCode, Provision
from legalindex.formats.writing import xml_safe

_AKN = "http://docs.oasis-open.org/legaldocml/ns/akn/3.0"
_OWN = "urn:legalindex"
_URI_PART = r"(?:[\w.~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*"
# With a scheme or without a colon in its first step, and with a plain host.
_URI = re.compile(
    rf"(?:[a-zA-Z][a-zA-Z0-9+.-]*:|(?![^/?#]*:))(?://[\w.-]+(?::\d+)?(?=[/?#]|$)|(?!//)){_URI_PART}(?:#{_URI_PART})?"
)


def write_akn(code: ParsedCode, labels: Mapping[str, str], dictionary: str) -> bytes:
    """`labels` are those of the topics, by key, and `dictionary` names their tree."""
    root = etree.Element(f"{{{_AKN}}}akomaNtoso", nsmap={None: _AKN, "li": _OWN})
    act = _add(root, "act", name="act")
    meta = _add(act, "meta")
    _identify(_add(meta, "identification", source="#legalindex"), code)
    filed = [({}, code.topics), *(({"href": f"#prov_{at}"}, p.topics) for at, p in enumerate(code.provisions, 1))]
    if keywords := [(target, key) for target, keys in filed for key in keys or ()]:
        classification = _add(meta, "classification", source="#legalindex")
        for target, key in keywords:
            _add(classification, "keyword", value=key, showAs=labels.get(key, key), dictionary=dictionary, **target)
    references = _add(meta, "references", source="#legalindex")
    _add(references, "TLCOrganization", eId="legalindex", href="/ontology/organization/legalindex", showAs="legalindex")
    _describe(etree.SubElement(_add(meta, "proprietary", source="#legalindex"), f"{{{_OWN}}}record"), code)
    _add(_add(_add(act, "preface"), "p"), "docTitle").text = xml_safe(code.title)
    inside: list[tuple[str, Element]] = [("", _add(act, "body"))]
    for at, provision in enumerate(code.provisions, 1):
        for depth, title in enumerate(provision.path, 1):
            if depth >= len(inside) or inside[depth][0] != title:
                level = _add(inside[depth - 1][1], "level" if depth > 1 else "chapter", eId=f"lvl_{at}_{depth}")
                _add(level, "heading").text = xml_safe(title)
                inside[depth:] = [(title, level)]
        del inside[len(provision.path) + 1 :]
        _write_provision(inside[-1][1], provision, f"prov_{at}")
    if not code.provisions:
        # The schema allows no empty body.
        _add(inside[0][1], "hcontainer", name="empty")
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)


def _describe(record: Element, code: ParsedCode) -> None:
    """What the standard has no place for. It allows foreign attributes on a provision, but not on the act."""
    _own(record, id=code.key, language=code.language, jurisdiction=code.jurisdiction)
    _own(record, date=str(code.date or ""), repealed=str(code.repealed_on or ""), **_particulars(code))
    marks = {
        "excerpts-only": code.excerpts_only,
        "partial": code.partial,
        "recognised": code.recognised,
        "no-topic": code.topics == (),
    }
    _own(record, **{name: "true" for name, holds in marks.items() if holds})


def _identify(identification: Element, code: ParsedCode) -> None:
    work = f"/akn/zz/act/{quote(code.key, safe='')}"
    expression = f"{work}/{code.language or 'und'}@{code.date or ''}"
    for level, address in (("Work", work), ("Expression", expression), ("Manifestation", f"{expression}.xml")):
        block = _add(identification, f"FRBR{level}")
        _add(block, "FRBRthis", value=address)
        _add(block, "FRBRuri", value=address)
        if level == "Work":
            for name, value in [("title", code.title), *(("alias", alias) for alias in code.aliases)]:
                _add(block, "FRBRalias", name=name, value=value)
        # The schema demands a date and a country, even where none is known.
        _add(block, "FRBRdate", date=str(code.date or "9999-01-01"), name="inForce" if code.date else "unknown")
        _add(block, "FRBRauthor", href="#legalindex")
        if level == "Work":
            _add(block, "FRBRcountry", value=code.jurisdiction.lower() or "zz")
        elif level == "Expression":
            _add(block, "FRBRlanguage", language=code.language or "und")


def _write_provision(parent: Element, provision: Provision, address: str) -> None:
    if provision.kind == "article":
        element = _add(parent, "article", eId=address)
    else:
        element = _add(parent, "hcontainer", eId=address, name=provision.kind)
        _own(element, kind=provision.kind)
    _own(element, id=provision.key, **_particulars(provision), **{"no-topic": "true" * (provision.topics == ())})
    _own(element, status=provision.status)
    if provision.status == "repealed":
        element.set("status", "removed")
    for tag, text in (("num", provision.number), ("heading", provision.heading)):
        if text:
            _add(element, tag).text = xml_safe(text)
    content = _add(element, "content")
    text, start = xml_safe(provision.text), 0
    links = sorted(provision.links, key=lambda link: link.start, reverse=True)
    for line in text.split("\n"):
        end = start + len(line)
        paragraph, last = _add(content, "p"), None
        while True:
            while links and links[-1].start < start:
                links.pop()
            link = links.pop() if links and links[-1].start < end else None
            plain = text[start : link.start if link else end]
            if last is None:
                paragraph.text = plain
            else:
                last.tail = plain
            if link is None:
                break
            start = min(link.end, end)
            last = _add(paragraph, "ref", href=_as_uri(link.address))
            if last.get("href") != link.address:
                _own(last, address=link.address)
            last.text = text[link.start : start]
        start = end + 1
    element.tail = "\n"


def _as_uri(address: str) -> str:
    """Publishers' addresses are not always valid. The schema takes only those that are."""
    return address if _URI.fullmatch(address) else quote(address, safe="/")


def _particulars(filed: ParsedCode | Provision) -> dict[str, str]:
    return {f"filed-{name}": value for name, value in filed.filed.items()}


def _add(parent: Element, tag: str, **attributes: str) -> Element:
    return etree.SubElement(parent, f"{{{_AKN}}}{tag}", {name: xml_safe(value) for name, value in attributes.items()})


def _own(element: Element, **attributes: str) -> None:
    for name, value in attributes.items():
        if value:
            element.set(f"{{{_OWN}}}{name}", xml_safe(value))
