"""Formex, the XML of the EU's Official Journal and consolidations. An act's annexes come as separate files."""

import re

from lxml import etree

from legalindex.formats import celex
from legalindex.formats.dates import parse_date
from legalindex.formats.dialect import Dialect, names, one_line, read_provisions
from legalindex.formats.markup import Element, attribute, text_of
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import ParsedCode, PartOfDownload

ROOTS = names("ACT CONS.ACT CONS.DOC LEXP.COMBINED AGR GENERAL ANNEX DOC PUBLICATION")
FORMEX = Dialect(
    articles=(names("ARTICLE"),),
    labels=names("TI.ART NO.PARAG NO.P NO.GR.SEQ TI"),
    headings=names("STI.ART STI"),
    heading_groups=names("TITLE"),
    blocks=names(
        "P ALINEA PARAG NP ITEM LIST DLIST.ITEM ARTICLE DIVISION SUBDIV GR.SEQ TBL VISA CONSID QUOT.S CONTENTS "
        "PREAMBLE.INIT PREAMBLE.FINAL GR.CONSID.INIT GR.VISA.INIT SIGNATORY PL.DATE TI.BLK STI.BLK TOC.ITEM"
    ),
    preambles=names("PREAMBLE PREAMBLE.GEN"),
    recitals=names("CONSID"),
    closings=names("FINAL"),
    annexes=names("ANNEX CONS.ANNEX"),
    quotations=names("QUOT.S"),
    skipped=names("BIB.INSTANCE FAM.COMP INFO.CONSLEG INFO.PROD GR.ANNOTATION TOC"),
    footnotes=names("NOTE"),
    rows=names("ROW"),
    cells=names("CELL"),
)


def read_formex(root: Element, name: str) -> ParsedCode:
    if root.tag in ("DOC", "PUBLICATION"):
        main = attribute(root, ".//DOC.MAIN.PUB/REF.PHYS", "FILE")
        raise PartOfDownload(
            gettext(
                "{name} only describes a Formex download, and has no articles. "
                "Import {main} from the same download, or the whole ZIP.",
                name=name,
                main=main or gettext("the file with the act"),
            )
        )
    _prepare(root)
    descriptor = attribute(root, ".//BIB.INSTANCE/DOCUMENT.REF", "FILE")
    if root.tag == "ANNEX":
        holder = root.makeelement("ACT")
        holder.append(root)
        raise PartOfDownload(
            gettext(
                "{name} is an annex in Formex, with no articles of its own. Import it together with its act, or import "
                "the whole ZIP.",
                name=name,
            ),
            descriptor,
            read_provisions(holder, FORMEX),
        )
    act = next(root.iter("CONS.DOC"), root)
    title = act.find("TITLE")
    code = ParsedCode(
        key="",
        title="" if title is None else one_line([title], FORMEX),
        provisions=[],
        language=text_of(act.find("BIB.INSTANCE/LG.DOC")),
        jurisdiction="eu",
        date=parse_date(attribute(root, ".//INFO.CONSLEG", "START.DATE") or attribute(act, "BIB.INSTANCE/DATE", "ISO")),
        descriptor=descriptor,
    )
    if title is not None:
        act.remove(title)
    code.provisions = read_provisions(act, FORMEX)
    celex.identify(code, text_of(act.find("FAM.COMP/BIB.DATA/NO.CELEX")))
    return code


def _prepare(root: Element) -> None:
    for mark in root.iter("QUOT.START", "QUOT.END"):
        mark.text = (
            chr(int(mark.get("CODE"), 16)) if re.fullmatch("00[AB]B|20[1-3][0-9A-F]", mark.get("CODE", "")) else '"'
        )
    for term in root.iter("TERM", "PREFIX"):
        term.tail = f" {term.tail or ''}"
    _remove_repealed(root)
    for item in root.iterfind(".//LIST/ITEM"):
        if item.getparent().get("TYPE") in ("DASH", "NDASH", "BULLET") and text_of(item):
            item.insert(0, dash := item.makeelement("NO.P"))
            dash.text = "—"


def _remove_repealed(root: Element) -> None:
    """A consolidation still holds repealed text, between two processing instructions. Articles keep their number."""
    if not root.xpath("//processing-instruction('CLG.MDFO')"):
        return
    repealing: set[str] = set()
    for event, node in etree.iterwalk(root, events=("start", "end", "pi")):
        if event == "pi":
            if node.target == "CLG.MDFO" and node.get("ACTION") == "DELETED":
                repealing.add(node.get("IDREF"))
            elif node.target == "CLG.MDFC":
                repealing.discard(node.get("ID"))
        if repealing and event != "start":
            node.tail = None
        elif repealing and node.tag != "TI.ART":
            node.text = None
