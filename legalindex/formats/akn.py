"""Akoma Ntoso 2 and 3, as Normattiva, Fedlex, the EU, Laws.Africa and The National Archives write it."""

import datetime
import re
from collections import Counter

from legalindex.formats import celex, normattiva
from legalindex.formats.akn_exported import is_exported, read_exported
from legalindex.formats.dates import parse_date
from legalindex.formats.dialect import LINE_BREAK, Dialect, lines_of, names, one_line, read_provisions
from legalindex.formats.lines import tidy
from legalindex.formats.markup import Element, attribute
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import FormatError, ParsedCode
from legalindex.formats.structure.words import ACT

AKOMA_NTOSO = Dialect(
    articles=(names("article"), names("section rule regulation"), names("clause"), names("paragraph")),
    labels=names("num"),
    headings=names("heading subheading crossHeading"),
    blocks=names(
        "p block content intro wrapUp wrap list blockList item listIntroduction listWrapUp ul ol li table caption "
        "tblock blockContainer container formula citation recital signature hcontainer book tome part subpart title "
        "subtitle chapter subchapter division subdivision section subsection article rule subrule regulation clause "
        "subclause paragraph subparagraph alinea point indent level proviso transitional quotedStructure eol br"
    ),
    preambles=names("preamble longTitle"),
    recitals=names("recital"),
    closings=names("conclusions"),
    annexes=names("attachment component annex"),
    schedules=names("schedule"),
    quotations=names("quotedStructure embeddedStructure mod"),
    skipped=names("meta coverPage preface toc del noteRef componentRef"),
    footnotes=names("authorialNote"),
    links=names("ref"),
)
_NAMED_CONTAINERS = names("schedule annex article section regulation rule")
# Where a file gives several dates, the one from which this text applies.
_EDITION_DATES = ("jolux:dateApplicability", "validFrom")


def read_akn(root: Element, name: str) -> ParsedCode:
    document = next(root.iterchildren("*"), root)
    if document.tag == "documentCollection":
        acts = document.xpath(".//act | .//bill")
        if len(acts) > 1:
            raise FormatError(
                gettext(
                    "{name} is a collection of {count} acts. Import each as a file of its own.",
                    name=name,
                    count=len(acts),
                )
            )
        document = next(iter(acts), document)
    if document.tag in ("judgment", "judgement", "debate", "debateReport"):
        raise FormatError(
            gettext(
                "{name} is a {tag} in Akoma Ntoso, not legislation. Import the act itself.", name=name, tag=document.tag
            )
        )
    if is_exported(document):
        return read_exported(document, name)
    work = document.find("meta/identification/FRBRWork")
    work = document.makeelement("FRBRWork") if work is None else work
    aliases = {alias.get("name", "").lower(): tidy(alias.get("value", "")) for alias in work.iter("FRBRalias")}
    language = attribute(document, "meta/identification/FRBRExpression/FRBRlanguage", "language")
    own_name = next((each for each in work.iter("FRBRname") if language[:2] in each.values()), work.find("FRBRname"))
    code = ParsedCode(
        key=aliases.get("urn:nir") or _work_address(attribute(work, "FRBRuri", "value")),
        title="",
        provisions=[],
        language=language,
        aliases=(
            *(value for kind, value in aliases.items() if kind != "eli"),
            _work_address(attribute(work, "FRBRuri", "value")),
            "" if own_name is None else own_name.get("shortForm", ""),
        ),
        jurisdiction=attribute(work, "FRBRcountry", "value").lower(),
        date=normattiva.version_date(aliases.get("eli", "")) or _date(document),
    )
    code.title = _title(document, aliases, "" if own_name is None else own_name.get("value", ""))
    _prepare(root, document)
    if "urn:nir" in aliases:
        _read_normattiva(document, code)
    else:
        code.provisions = read_provisions(document, AKOMA_NTOSO)
    celex.identify(code, aliases.get("celex", ""))
    return code


def _work_address(address: str) -> str:
    if "fedlex" in address:
        return re.sub(r"/\d{8}$", "", address)
    # A template's placeholder would make different acts editions of one another.
    return address.rstrip("/") if re.search(r"\d", address) else ""


def _date(document: Element) -> datetime.date | None:
    dates = document.findall("meta/identification/FRBRExpression/FRBRdate")
    dates.sort(key=lambda date: date.get("name") not in _EDITION_DATES)
    date = parse_date(dates[0].get("date", "")) if dates else None
    # The schema demands a date, so publishers write 0001-01-01, 2999-01-01 or 9999-01-01 for an unknown one.
    return date if date and 1000 < date.year < 2999 else None


def _title(document: Element, aliases: dict[str, str], own_name: str) -> str:
    preface = document.find("preface")
    if "urn:nir" not in aliases:
        short = [*document.iterfind("coverPage//shortTitle"), *document.iterfind("preface//shortTitle")]
        published = document.findtext("meta/proprietary/title", "")
        stated = one_line(short[:1], AKOMA_NTOSO) or aliases.get("title") or aliases.get("") or tidy(published)
        if stated or ACT.search(own_name):
            return stated or tidy(own_name)
    if preface is None:
        return tidy(own_name)
    if "urn:nir" in aliases:
        kind, date, number, subject = (
            one_line(preface.iter(tag), AKOMA_NTOSO) for tag in ("docType", "docDate", "docNumber", "docTitle")
        )
        return f"{kind.capitalize()} {date.lstrip('0')}, n. {number}. {subject}" if number.strip("0") else subject
    return one_line(list(preface.iter("docTitle")) or preface, AKOMA_NTOSO)[:2000]


def _prepare(root: Element, document: Element) -> None:
    # Akoma Ntoso 2 keeps schedules beside the act.
    document.extend([each for each in root.findall("components") if each not in document.iterancestors()])
    for long_title in document.findall("preface//longTitle"):
        long_title.tail = None
        document.insert(0, long_title)
    for container in document.iter("hcontainer"):
        if container.get("name") in _NAMED_CONTAINERS:
            container.tag = container.get("name")
        elif container.get("name") == "signatures":
            container.tag = "conclusions"
    for container in document.iter("chapter", "part"):
        number = container.find("num")
        if number is not None and not len(number) and re.fullmatch(r"\d+\w?|[IVXLC]+", number.text or ""):
            english = attribute(document, "meta/identification/FRBRExpression/FRBRlanguage", "language")[:2] == "en"
            number.text = f"{container.tag.capitalize()} {number.text}" if english else number.text
    for article in document.iter("article"):
        # The EU writes the heading as a second number.
        for second in article.findall("num")[1:]:
            second.tag = "heading"
    for quotation in document.iter("quotedText", "quotedStructure", "def"):
        if quotation.tag != "quotedStructure":
            quotation.text = quotation.get("startQuote", "") + (quotation.text or "")
            quotation.tail = quotation.get("endQuote", "") + (quotation.tail or "")
    for attachment in document.iter("attachment", "component"):
        title = attribute(attachment, "*/meta//FRBRalias", "value")
        if title and attachment.find("heading") is None and not title.startswith("urn:"):
            attachment.insert(0, heading := attachment.makeelement("heading"))
            heading.text = title
        # An annex's own preface is its heading.
        for preface in attachment.iterfind("*/preface"):
            preface.tag = "container"


def _read_normattiva(document: Element, code: ParsedCode) -> None:
    for paragraph in document.iter("p"):
        for element in paragraph.iter("*"):
            # Typed line breaks follow a space; those that only indent the XML do not.
            element.text = element.text and element.text.replace(" \n", LINE_BREAK)
            element.tail = element.tail and element.tail.replace(" \n", LINE_BREAK)
    attached = []
    for attachment in document.findall("attachments/attachment"):
        name = attribute(attachment, "doc", "name")
        if normattiva.ATTACHED_ARTICLE.fullmatch(name):
            attached.append((name, lines_of([attachment], AKOMA_NTOSO)))
            attachment.clear()
        elif name and attachment.find("heading") is None:
            attachment.insert(0, heading := attachment.makeelement("heading"))
            heading.text = name
    code.provisions = read_provisions(document, AKOMA_NTOSO)
    annexed = normattiva.attached_code(attached, sum(each.kind == "article" for each in code.provisions))
    code.provisions += annexed
    parts = Counter(each.path[0] for each in annexed if each.kind == "article")
    named = [part.capitalize() for part, _ in parts.most_common(1) if ACT.match(part)]
    code.aliases = (*code.aliases, *named)
