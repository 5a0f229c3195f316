"""Rewrites a Word document as it stands with its tracked changes accepted, and without hidden or struck-out text."""

from lxml import etree

from legalindex.formats.docx_numbering import Look, setting, switched_on
from legalindex.formats.docx_symbols import UNKNOWN, equation_text, symbol_text
from legalindex.formats.markup import Element, text_of
from legalindex.formats.messages import gettext

_WITH_TEXT = etree.XPath("boolean(.//t[normalize-space()] | .//instrText | .//fldSimple)")


def keep_what_is_shown(document: Element, looks: dict[str, Look]) -> list[str]:
    """Afterwards all text is in `t` elements, and a raised run has the attribute `raised`. Returns warnings."""
    for gone in document.xpath(".//tr[trPr/del] | .//tc[tcPr/cellDel] | .//Fallback"):
        _remove(gone)
    for gone in list(document.iter("del", "moveFrom")):
        # In a run's settings, the same tags speak of a paragraph's mark.
        if gone.getparent().tag != "rPr":
            _remove(gone)
    struck: list[str] = []
    for paragraph in list(document.iter("p")):
        struck += _settle_runs(paragraph, looks)
    for equation in list(document.iter("oMath")):
        text = equation_text(equation)
        equation.clear()
        etree.SubElement(etree.SubElement(equation, "r"), "t").text = text
    _join_paragraphs(document, looks)
    return _warnings(document, struck)


def _remove(element: Element) -> None:
    element.getparent().remove(element)


def _look_of(paragraph: Element, looks: dict[str, Look]) -> Look:
    return looks.get(setting(paragraph.find("pPr/pStyle")) or "", Look())


def _format(settings: Element | None, paragraph: Look, looks: dict[str, Look]) -> dict[str, str]:
    """A run's own settings go over its character style, and that over its paragraph's style."""
    if settings is None:
        return paragraph.letters
    style = looks.get(setting(settings.find("rStyle")) or "", Look())
    return Look(letters=paragraph.letters | style.letters).with_letters(settings).letters


def _is_struck(letters: dict[str, str]) -> bool:
    return bool(letters.get("strike") or letters.get("dstrike"))


def _settle_runs(paragraph: Element, looks: dict[str, Look]) -> list[str]:
    """Returns the words that were struck out."""
    look, struck = _look_of(paragraph, looks), ""
    for run in list(paragraph.iter("r")):
        if next(run.iterancestors("p"), None) is not paragraph:
            continue
        letters = _format(run.find("rPr"), look, looks)
        for symbol in run.findall("sym"):
            symbol.tag, symbol.text = "t", _symbol(symbol)
            symbol.set("converted", "")
        if letters.get("vanish") or _is_struck(letters):
            struck += "" if letters.get("vanish") else "".join(each.text or "" for each in run.findall("t"))
            # A field's marks stay, so that its beginning and end still pair up.
            run[:] = [each for each in run if each.tag in ("fldChar", "instrText")]
            continue
        for text in run.iterchildren("t"):
            if text.text and text.get("converted") is None:
                text.text = symbol_text(text.text, letters.get("rFonts", ""))
        if letters.get("vertAlign") == "superscript":
            run.set("raised", "")
    if struck and not text_of(paragraph):
        paragraph.set("struck", "")
    return [struck.strip()] if struck.strip() else []


def _symbol(symbol: Element) -> str:
    try:
        return symbol_text(chr(int(setting(symbol, "char") or "", 16)), setting(symbol, "font") or "")
    except (ValueError, OverflowError):
        return UNKNOWN


def _join_paragraphs(document: Element, looks: dict[str, Look]) -> None:
    """A paragraph whose mark was deleted runs on into the next. The two have one number between them."""
    open_paragraph: Element | None = None
    for paragraph in list(document.iter("p")):
        mark = paragraph.find("pPr/rPr")
        deleted = mark is not None and (mark.find("del") is not None or mark.find("moveFrom") is not None)
        hidden = _format(mark, _look_of(paragraph, looks), looks).get("vanish")
        separates_styles = mark is not None and switched_on(mark.find("specVanish"))
        previous = next(paragraph.itersiblings("p", "tbl", preceding=True), None)
        if (deleted or (hidden and not separates_styles)) and not _WITH_TEXT(paragraph):
            _remove(paragraph)
        elif open_paragraph is not None and open_paragraph == previous:
            open_paragraph.extend([each for each in paragraph if each.tag != "pPr"])
            _remove(paragraph)
            open_paragraph = open_paragraph if deleted else None
        else:
            open_paragraph = paragraph if deleted else None


def _warnings(document: Element, struck: list[str]) -> list[str]:
    warnings = []
    if struck:
        examples = "; ".join(f'"{words[:60]}"' for words in struck[:5])
        warnings.append(gettext("Text that is struck out was left out, such as {examples}.", examples=examples))
    if any(UNKNOWN in (text.text or "") for text in document.iter("t")):
        warnings.append(gettext('Some symbols could not be read. "{mark}" stands in their place.', mark=UNKNOWN))
    if any(each.get("ProgID", "").startswith("Equation") for each in document.iter("OLEObject")):
        warnings.append(gettext("Formulas made with the old equation editor are pictures, and were left out."))
    return warnings
