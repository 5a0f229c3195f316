"""HTML: the old, Official Journal and consolidated layouts of EUR-Lex, and any other page with articles."""

import re
from itertools import islice, pairwise

from lxml import etree

from legalindex.formats import celex
from legalindex.formats.dates import find_date, parse_date
from legalindex.formats.furniture import remove_controls, remove_furniture, remove_struck
from legalindex.formats.identity import sample
from legalindex.formats.languages import guess_language
from legalindex.formats.lines import CELL_SEPARATOR, Line, LineWriter
from legalindex.formats.markup import Element, attribute, is_raised, markup_text, text_of
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import FormatError, ParsedCode
from legalindex.formats.structure import marks
from legalindex.formats.structure.elements import Span, mark_repeated
from legalindex.formats.structure.finder import find_code
from legalindex.formats.structure.words import AMENDMENT_MARK
from legalindex.formats.text import preformatted, unwrapped

# By class, less the "oj-" that the Official Journal has put before each since 2020.
_ROLES = {
    **dict.fromkeys(("ti-art", "title-article-norm"), "article"),
    **dict.fromkeys(("sti-art", "stitle-article-norm", "ti-section-2", "title-division-2", "title-annex-2"), "heading"),
    **dict.fromkeys(("ti-section-1", "title-division-1"), "division"),
    **dict.fromkeys(("doc-ti", "title-doc-first", "title-doc-last"), "title"),
    "title-annex-1": "annex",
    "note": "footnote",
}
_SKIPPED_CLASS = re.compile(
    r"hd-(?:date|lg|ti|oj|coll|uniq|modifiers|toc-\d)|toc-\d|title-fam-member.*|title-doc-oj-reference|reference|disclaimer|arrow|modref|footnotes?|bglang|bgtool"
)
_SKIPPED = frozenset({"head", "script", "style", "nav", "noscript", "button", "select", "template", "del", "svg"})
_BLOCKS = re.compile(
    r"p|div|h[1-6]|li|dt|dd|br|hr|table|tr|td|th|caption|blockquote|section|article|pre|center|main|header|ul|ol|dl"
)
_ITEM_LABEL = "data-legalindex-label"
# The HTML parser lets these in, but lxml refuses to change text that holds them.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:[1-8]|1[124-9]|2\d|3[01]);", re.I)
# Old pages open a <font> in every paragraph and close none, which would nest them too deep to be read.
_MOST_OPEN_FONTS = 50
_CELEX = re.compile(r"\b[0-9]\d{4}[A-Z]{1,2}\d{3,4}(?:\(\d\d\))?")


def read_html(data: bytes, name: str) -> ParsedCode:
    text = markup_text(data, name)
    if re.search(r"(?i)<\?xml|xhtml|eur-lex", text[:2000]) and not re.search(r"(?i)</(?:html|body)\s*>", text):
        raise FormatError(gettext("{name} is cut short: the page has no end. Download or save it again.", name=name))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    # Browsers would read XHTML's <a/> and <span/> as left open, and so would this parser.
    text = re.sub(r"<(a|span|p|div|td|script|title)(\s[^<>]*)?/>", r"<\1\2></\1>", text)
    text = _CONTROL_CHARACTER.sub(" ", text)
    if len(re.findall(r"(?i)<font\b", text)) > len(re.findall(r"(?i)</font\b", text)) + _MOST_OPEN_FONTS:
        text = re.sub(r"(?i)</?font\b[^<>]*>", "", text)
    root = etree.fromstring(AMENDMENT_MARK.sub("", text).encode(errors="replace"), parser)
    if root is None or any(error.level_name == "FATAL" for error in parser.error_log):
        raise FormatError(
            gettext("{name} is damaged, or nested more than 256 deep. Download or save it again.", name=name)
        )
    stated = " ".join(text_of(root.find(path)) for path in (".//p[@class='reference']", "head/title"))
    printed = root.xpath("string(//p[@class='oj-hd-lg' or @class='hd-lg'])").strip()
    described = attribute(root, ".//meta[@name='DC.description']", "content")
    titles = [text_of(root.find("head/title")), attribute(root, ".//meta[@property='og:title']", "content")]
    _remove_footnote_marks(root)
    remove_controls(root)
    _number_items(root)
    _own_elements_as_blocks(root)
    _spans_as_blocks(root)
    for element in root.iterfind(".//*[@class]"):
        if element.tag not in ("body", "a") and any(map(_SKIPPED_CLASS.fullmatch, _classes(element))):
            element.tag = "del"
    etree.strip_elements(root, *_SKIPPED, with_tail=False)
    struck = remove_struck(root)
    # A page saved from the EUR-Lex site has its menus around the act.
    bodies = (root.find(f".//*[@id='{each}']") for each in ("TexteOnly", "document1", "docHtml"))
    body = next((body for body in bodies if body is not None), None)
    page = _Page()
    page.write(remove_furniture(root) if body is None else body, quoted=False)
    code = find_code(page.finish(), name, stated_titles=titles)
    if struck:
        code.warnings.append(gettext("Text that the page shows as struck out was left out."))

    number = _CELEX.search(stated)
    code.title = described if described and number else code.title
    code.date = code.date or find_date(code.title)
    celex.identify(code, number[0] if number else "")
    language = re.search(r" [—-] ([A-Z]{2})\b", stated) if number else None
    code.language = printed or (language[1] if language else guess_language(sample(code), claimed=root.get("lang", "")))
    if number and (consolidated := re.search(r"\d\d\.\d\d\.\d{4}", stated)):
        code.date = parse_date(consolidated[0])
    return code


def _classes(element: Element) -> list[str]:
    return [name.removeprefix("oj-") for name in element.get("class", "").split()]


def _remove_footnote_marks(root: Element) -> None:
    for anchor in root.iter("a"):
        if re.search(r"#(?:ntr|E\d{4})", anchor.get("href", "")):
            anchor.tag = "del"
            before = anchor.getprevious()
            holder, side = (anchor.getparent(), "text") if before is None else (before, "tail")
            words = (getattr(holder, side) or "").rstrip()
            # Consolidations leave the brackets outside the link.
            if words.endswith("(") and (anchor.tail or "").lstrip().startswith(")"):
                words, anchor.tail = words[:-1].rstrip(), anchor.tail.lstrip()[1:]
            setattr(holder, side, words)


class _Page:
    def __init__(self) -> None:
        self.writer = LineWriter()
        self.spans: list[Span] = []
        self.line_breaks = 0

    def write(self, element: Element, *, quoted: bool) -> None:
        writer, tag = self.writer, element.tag
        classes = _classes(element)
        if tag == "a":
            self._write_anchor(element, quoted)
        elif tag == "tr":
            self._write_row(element, quoted)
        elif tag == "pre":
            writer.end_line()
            writer.lines += preformatted(_typed_text(element))
        elif is_raised(element):
            with writer.raised():
                self._write_content(element, quoted)
        elif "no-parag" in classes or "grid-list-column-1" in classes:
            writer.end_line()
            writer.write_label(text_of(element))
        elif _BLOCKS.fullmatch(tag):
            writer.end_line()
            self.line_breaks += tag == "br"
            first = len(writer.lines)
            writer.write_label(element.get(_ITEM_LABEL, ""))
            self._write_content(element, quoted or "grid-list-column-2" in classes)
            writer.end_line()
            self._describe(writer.lines[first:], element, classes, quoted)
            if first < len(writer.lines) and (classes or tag in ("article", "section")):
                self.spans.append(Span((tag, *classes[:1]), first, len(writer.lines)))
        else:
            self._write_content(element, quoted)

    def finish(self) -> list[Line]:
        lines: list[Line] = []
        seen_article = in_annex = False
        written = self.writer.finish()
        if self.line_breaks > 0.7 * len(written):
            # An old gazette may break each line where the printed page did.
            written = unwrapped([(line.text, line) for line in written])
        if not any(line.role == "article" for line in written):
            mark_repeated(written, [span for span in self.spans if span.end <= len(written)])
        for line in written:
            seen_article = seen_article or line.role == "article"
            if line.role == "title" and seen_article:
                follows_label = lines[-1].role in ("annex", "heading") and not marks.annex_of(Line(line.text))
                line.role = "heading" if follows_label else "annex"
            in_annex = in_annex or line.role == "annex"
            if line.role == "footnote" and not in_annex:
                continue
            if not line.text.startswith(("ELI: http", "ISSN 1977", "©", "Copyright ©")):
                lines.append(line)
        return lines

    def _describe(self, lines: list[Line], element: Element, classes: list[str], quoted: bool) -> None:
        role = next((_ROLES[name] for name in classes if name in _ROLES), "")
        if role and len(lines) > 1:
            # A line break in a heading is only layout, except that an article's heading may follow its number.
            keep = 1 if role in ("article", "division") else 0
            joined = Line(" ".join(line.text for line in lines[keep:]), role="heading" if keep else "")
            self.writer.lines[keep - len(lines) :] = [joined]
            lines = lines[:1] if keep else [joined]
        for line in lines if role or re.fullmatch("h[1-6]|p", element.tag) else ():
            if role:
                line.role = "quoted" if quoted else role
            elif element.tag != "p":
                is_item = marks.is_label(line.text) and not marks.head_of(line)
                line.level = 0 if is_item else int(element.tag[1])
            else:
                line.prominent = len(element) > 0 and _bold_text(element) == line.text.replace(" ", "")

    def _write_content(self, element: Element, quoted: bool) -> None:
        self.writer.write(element.text)
        for child in element:
            self.write(child, quoted=quoted)
            self.writer.write(child.tail)

    def _write_anchor(self, anchor: Element, quoted: bool) -> None:
        address = anchor.get("href", "")
        if address.startswith(("http", "./", "../", "/", "#")):
            with self.writer.link(address):
                self._write_content(anchor, quoted)
        else:
            self._write_content(anchor, quoted)

    def _write_row(self, row: Element, quoted: bool) -> None:
        cells = list(row.iterchildren("td", "th"))
        filled = [cell for cell in cells if any(not words.isspace() for words in cell.itertext())]
        # The Official Journal lays out every list item as a row of two cells.
        is_table = "table" in row.get("class", "")
        label = text_of(filled[0]) if len(filled) == 2 and not is_table else ""
        if not is_table and not marks.is_label(label) and _has_heading_in_margin(filled):
            first = len(self.writer.lines)
            for cell in filled:
                for line in self.writer.lines[first:] if cell is filled[1] else ():
                    line.role = "heading"
                self.write(cell, quoted=quoted)
        elif label and (marks.is_label(label) or (len(label) < 15 and filled[1].find("p") is not None)):
            self.writer.end_line()
            self.writer.write_label(label)
            self.write(filled[1], quoted=True)
        elif not is_table and _only_lays_out(filled):
            for cell in filled:
                self.write(cell, quoted=quoted)
        else:
            with self.writer.row():
                for position, cell in enumerate(cells):
                    self.writer.write(CELL_SEPARATOR if position else "")
                    self._write_content(cell, quoted)


def _bold_text(paragraph: Element) -> str:
    return "".join(text_of(each) for each in paragraph.iter("b", "strong")).replace(" ", "")


def _has_heading_in_margin(cells: list[Element]) -> bool:
    """Whether an article begins in the second cell."""
    if not 2 <= len(cells) <= 3 or cells[1].find(".//p") is None:
        return False
    text = text_of(cells[1])
    head = marks.head_of(Line(text))
    return bool(head and "." in text[: head.rest] and marks.is_sentence(text[head.rest :]))


def _only_lays_out(cells: list[Element]) -> bool:
    """Whether a row's cells are the columns of a page, or an article's number and its text, rather than data."""
    if len(cells) == 1 or any(next(islice(cell.iter("p", "br", "div"), 20, None), None) is not None for cell in cells):
        return True
    head = marks.head_of(Line(text_of(cells[0]))) if len(cells) == 2 else None
    return bool(head and head.family in ("article", "section") and marks.is_sentence(text_of(cells[1])))


def _typed_text(element: Element) -> str:
    for line_break in element.iter("br"):
        line_break.tail = f"\n{line_break.tail or ''}"
    return "".join(element.itertext())


def _own_elements_as_blocks(root: Element) -> None:
    """A site's own elements, such as <law-article>, have a hyphen in their name."""
    own = [each for each in root.iter("*") if "-" in each.tag]
    in_sentences = {each.tag for each in own if (each.tail or "").strip()}
    for element in own:
        if element.tag not in in_sentences:
            element.set("class", element.get("class") or element.tag)
            element.tag = "div"


def _spans_as_blocks(root: Element) -> None:
    """A site may build everything of spans, and leave it to a style sheet to give each part its own line."""
    for heading in root.iter("h1", "h2", "h3"):
        for before, after in pairwise(heading.iterchildren("span")):
            if not before.tail and before.get("class") != after.get("class") and len(text_of(before)) > 2:
                before.tail = " "
        if len(heading) and heading[0].tag == "span" and heading[0].get("class") and (heading.text or "")[-1:] == ".":
            heading.text += " " if text_of(heading[0])[:1].isupper() else ""
    holders = set()
    for first in root.xpath("//span[@class]/span[@class][not(preceding-sibling::*[1])][following-sibling::span[1]]"):
        parent, line = first.getparent(), Line(text_of(first)[:100])
        before = parent.getprevious()
        preceding = (parent.text or "") + ((parent.getparent().text if before is None else before.tail) or "")
        if preceding.strip() or (first.tail or "").strip() or not line.text:
            continue
        head = marks.head_of(line)
        if marks.is_label(line.text):
            parent.tag, first.tail = "div", " "
        elif (head and head.family != "bare" and head.rest == len(line.text)) or marks.division_of(line):
            for part in (parent, *parent.iterchildren("span")):
                part.tag = "div"
            holders.add(parent.getparent())
    # Beside the articles stand the title and the preamble.
    for holder in holders:
        for part in holder.iterfind("span[@class]") if not (holder.text or "").strip() else ():
            part.tag = "span" if (part.tail or "").strip() else "div"


def _number_items(root: Element) -> None:
    """An ordered list's numbers are part of the law, unless the text brings its own."""
    for ordered in root.iter("ol"):
        start = ordered.get("start", "1")
        for number, item in enumerate(ordered.findall("li"), int(start) if start.isdecimal() and len(start) < 6 else 1):
            if not marks.starts_item(text_of(item)[:20]):
                lettered = ordered.get("type") == "a" and 0 < number < 27
                item.set(_ITEM_LABEL, f"{chr(96 + number) if lettered else number}.")
