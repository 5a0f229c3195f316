"""Legislative XML that needs little more than a table of names: British CLML, American USLM, NormeInRete."""

import re

from lxml import etree

from legalindex.formats.dates import parse_date
from legalindex.formats.dialect import Dialect, names, one_line, read_provisions
from legalindex.formats.markup import Element, attribute, text_of
from legalindex.formats.parsed import ParsedCode

CLML = Dialect(
    articles=(names("P1"),),
    labels=names("Pnumber Number"),
    headings=names("Title Subtitle"),
    heading_groups=names("TitleBlock"),
    blocks=names(
        "Text Para P P1 P2 P3 P4 P5 P6 P7 P1para ListItem Part Chapter Pblock Reference Signee PersonName JobTitle"
    ),
    preambles=names("LongTitle PrimaryPreamble SecondaryPreamble EUPreamble"),
    closings=names("SignedSection"),
    schedules=names("Schedule Appendix"),
    quotations=names("BlockAmendment BlockExtract"),
    skipped=names(
        "Metadata Contents Commentaries Footnotes MarginNotes Versions Resources ExplanatoryNotes EarlierOrders"
    ),
    links=names("Citation CitationSubRef ExternalLink"),
)
USLM = Dialect(
    articles=(names("section"),),
    labels=names("num"),
    headings=names("heading subheading"),
    blocks=names(
        "p content chapeau continuation proviso section subsection paragraph subparagraph clause subclause item "
        "subitem subsubitem level quotedContent listItem docTitle officialTitle recital referenceItem"
    ),
    preambles=names("longTitle enactingFormula resolvingClause preamble"),
    closings=names("action signatures attestation"),
    annexes=names("appendix"),
    schedules=names("schedule"),
    quotations=names("quotedContent quotedText"),
    skipped=names("meta preface toc page sidenote note notes sourceCredit legislativeHistory endMarker endorsement"),
    footnotes=names("footnote"),
    links=names("ref"),
)
NORME_IN_RETE = Dialect(
    articles=(names("articolo"),),
    labels=names("num"),
    headings=names("rubrica denAnnesso titAnnesso"),
    heading_groups=names("testata"),
    blocks=names("articolo comma corpo alinea coda el en ep p br div li dataeluogo firma sottoscrivente visto"),
    preambles=names("formulainiziale preambolo"),
    closings=names("formulafinale conclusione"),
    annexes=names("annesso"),
    quotations=names("virgolette"),
    skipped=names("meta inlinemeta intestazione ndr"),
    links=names("rif"),
)


def read_clml(root: Element) -> ParsedCode:
    address = root.get("IdURI") or text_of(root.find("Metadata/identifier"))
    key = re.sub(r"/(?:enacted|made|\d{4}-\d\d-\d\d)$", "", re.sub(r"^https?://[^/]+/(?:id/)?", "", address))
    made = attribute(root, "Metadata//EnactmentDate", "Date") or attribute(root, "Metadata//Made", "Date")
    title, number = text_of(root.find("Metadata/title")), ""
    for front in root.iter("PrimaryPrelims", "SecondaryPrelims", "EUPrelims"):
        title, number = title or text_of(front.find("Title")), text_of(front.find("Number"))
        front[:] = [child for child in front if child.tag in CLML.preambles]
    etree.strip_elements(root, "CommentaryRef", with_tail=False)
    for group in root.iter("P1group"):
        # The heading of a section stands outside it.
        if (heading := group.find("Title")) is not None and len(sections := group.findall("P1")) == 1:
            sections[0].insert(1, heading)
    for label in root.iter("Pnumber"):
        if label.getparent().tag != "P1" and (bare := text_of(label)):
            label[:] = []
            label.text = f"({bare})"
    for schedules in root.iter("Schedules"):
        schedules[:] = [child for child in schedules if child.tag != "Title"]
    return ParsedCode(
        key=key,
        title=title,
        provisions=read_provisions(root, CLML),
        language=text_of(root.find("Metadata/language")),
        aliases=(number, address),
        jurisdiction="gb",
        date=parse_date(text_of(root.find("Metadata/valid")) or made),
    )


def read_uslm(root: Element) -> ParsedCode:
    citations = [text_of(each) for each in root.iterfind("meta/citableAs")]
    law = re.match(r"Public Law (\d+)\D(\d+)", citations[0] if citations else "")
    short_title = text_of(root.find(".//shortTitle")).strip('“”".')
    for heading in root.iter("heading"):
        # Below a section, the heading runs in with the text: "(a) In General.—The Secretary…".
        if text_of(heading).endswith("—"):
            heading.tag = "num"
    for entry in root.iter("designator"):
        entry.tail = f" {entry.tail or ''}"
    approved = text_of(root.find("meta/approvedDate")) or attribute(root, ".//action//date", "date")
    return ParsedCode(
        key=f"/us/pl/{law[1]}/{law[2]}" if law else root.get("identifier", ""),
        title=short_title or text_of(root.find("meta/title")),
        provisions=read_provisions(root, USLM),
        language="en",
        aliases=tuple(citations),
        jurisdiction="us",
        date=parse_date(approved or text_of(root.find(".//action"))),
    )


def read_norme_in_rete(root: Element) -> ParsedCode:
    urn = root.find(".//descrittori/urn")
    front = root.find(".//intestazione")
    events = [parse_date(event.get("data", "")) for event in root.iterfind("*/meta/ciclodivita/eventi/evento")]
    # A file with all versions in it marks the end of each wording that no longer applies.
    for ended in root.findall(".//*[@finevigore]"):
        ended.tag = "meta"
    return ParsedCode(
        key="" if urn is None else (urn.get("valore") or text_of(urn)).partition("@")[0],
        title="" if front is None else " ".join(filter(None, (one_line([part], NORME_IN_RETE) for part in front))),
        provisions=read_provisions(root, NORME_IN_RETE),
        language="it",
        jurisdiction="it",
        date=max(filter(None, events), default=None) or parse_date(attribute(root, ".//dataDoc", "norm")),
    )
