"""XML in a vocabulary of its own. What its elements are is told from how the file uses them."""

import re
from collections import Counter, defaultdict
from html.entities import html5
from itertools import islice, pairwise

from lxml import etree

from legalindex.formats.identity import sample
from legalindex.formats.languages import guess_language
from legalindex.formats.lines import CELL_SEPARATOR, Line, LineWriter, raised, tidy
from legalindex.formats.markup import Element, is_raised, text_of
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import Mark, NoArticles, ParsedCode
from legalindex.formats.structure import marks
from legalindex.formats.structure.elements import Span, mark_repeated
from legalindex.formats.structure.finder import find_code
from legalindex.formats.structure.markers import LETTER
from legalindex.formats.structure.numbers import NUMBER
from legalindex.formats.structure.words import ACT_IN_ANY_LANGUAGE, meanings_of
from legalindex.formats.text import preformatted, wrapping_width

# Names in lower case. They are only a prior: an element with any other name is read too.
_INLINE = re.compile(r"a|b|i|u|em|strong|span|font|sup|sub|ref|xref|bold|italic|emph\w*|char|ruby")
_LEFT_OUT = re.compile(
    r"\w{0,4}toc|contents|(?:foot|end|side)?notes?|fussnoten?|histor(?:y|icalnote)|cf|cover|del|rt|analisis"
)
_METADATA = re.compile(r"meta\w*|identifica\w+")
_TITLE = re.compile(
    r"\w*(?:tit[eur]*l|titre|heading|caption|rubri|pealkiri|otsikko|nimeke|naslov|nazev|langue|designa|denomina|marginalnote|법령명|제목)[\w-]*"
)
_ARTICLE = re.compile(r"arti[ck]\w{1,4}|prov|section")
_ANNEX = re.compile(r"schedule|annexe?|appendix|anexo|anlage|bilaga?|liite")
_QUOTATION = re.compile(r"amend|quot\w+|blockquote|blockamendment")
_NUMBER_ATTRIBUTES = ("num", "number", "nr", "no", "n", "numero", "nummer", "label")
# Characters that some publishers write as empty elements, besides those that HTML has names for.
_CHARACTERS = {"emdash": "—", "endash": "–", "odq": "“", "cdq": "”", "osq": "‘", "csq": "’"}
_HTML_BLOCK = re.compile(r"(?i)</(?:p|div)>|<br ?/?>")
_FIELDS_BEFORE_TEXT = 12
_LABEL = re.compile(rf"\(?(?:{NUMBER}|[a-z]{{1,2}})[.)]?")
_AFTER_MARGIN = re.compile(r"(?<=  )\S(?:\S| (?! ))*$")


def read_unknown_xml(root: Element, name: str) -> ParsedCode:
    _parse_escaped_html(root)
    title = _title(root)
    _remove_what_is_not_law(root)
    had_margin = _remove_margin_notes(root)
    _keep_printed_numbers(root)
    _put_numbers_first(root)
    lines, has_articles = _marked_lines(root)
    if not has_articles and _print_stated_numbers(root):
        lines, _ = _marked_lines(root)
    try:
        code = find_code(lines, name)
    except NoArticles as none:
        message = gettext(
            "{name}: no articles were found in this XML (<{tag}>). Check that it is the file with the text of the law.",
            name=name,
            tag=root.tag,
        )
        raise NoArticles(message, none.text, none.undivided) from None
    if title and not code.aliases:
        code.title = title
    code.language = guess_language(sample(code), claimed=root.get("{http://www.w3.org/XML/1998/namespace}lang", ""))
    if had_margin:
        code.warnings.append(gettext("The notes in the margin of the text were left out."))
    return code


def _parse_escaped_html(root: Element) -> None:
    """An element may hold its paragraphs as a string of HTML."""
    for element in [each for each in root.iter("*") if len(each) == 0 and _HTML_BLOCK.search(each.text or "")]:
        parser = etree.HTMLParser(remove_comments=True, remove_pis=True, no_network=True)
        body = etree.fromstring(f"<body>{element.text}</body>", parser).find("body")
        etree.strip_elements(body, "script", "style", with_tail=False)
        element.text, element[:] = body.text, list(body)


def _marked_lines(root: Element) -> tuple[list[Line], bool]:
    """The text, and whether anything in it shows where its articles begin."""
    document = _Document(root)
    lines = document.writer.finish()
    spans = [span for span in document.spans if span.end <= len(lines)]
    articles = _without_annexed(lines, mark_repeated(lines, spans) or _mark_by_name(lines, spans))
    _mark_divisions(lines, spans, articles)
    for label, line in pairwise(lines):
        # A paragraph's number has an element of its own.
        if _LABEL.fullmatch(label.text) and not (label.mark or line.mark or marks.division_of(line)):
            line.continues = True
    return lines, bool(articles) or any(head.family in ("article", "section") for head in marks.find_heads(lines))


def _without_annexed(lines: list[Line], articles: list[Span]) -> list[Span]:
    """A schedule may use the same element for a few provisions of other acts."""
    annex = next((index for index, line in enumerate(lines) if line.role == "annex"), len(lines))
    own = [span for span in articles if span.start < annex]
    if len(own) * 2 < len(articles):
        return articles
    for span in articles[len(own) :]:
        lines[span.start].mark = None
    return own


def _mark_by_name(lines: list[Line], spans: list[Span]) -> list[Span]:
    """Too few articles, or too many gaps, for the numbers to show which element it is."""
    named = [
        span for span in spans if _ARTICLE.fullmatch(str(span.kind).lower()) and lines[span.start].role != "quoted"
    ]
    articles = [span for span in named if "art" in str(span.kind).lower()] or named
    numbered = [(span, head) for span in articles if (head := marks.head_of(lines[span.start]))]
    for span, head in numbered:
        lines[span.start].mark = Mark("article", head.number, head.rest)
    return [span for span, _ in numbered]


def _keep_printed_numbers(root: Element) -> None:
    """A part may give its number and heading as data, and then again as they are printed."""
    for element in list(root.iterdescendants("*")):
        children = list(islice(element.iterchildren("*"), _FIELDS_BEFORE_TEXT))
        number = (children[0].text or "").strip() if len(children) > 1 and len(children[0]) == 0 else ""
        if not number.isdecimal():
            if 0 < len(number) < 5 and (children[1].text or "").lstrip().startswith(f"{number} "):
                children[0].text = ""
            continue
        printed = re.compile(rf"\s*(?:\({number}\)|{number}[.)]|(?:§|{LETTER}{{1,12}}\.?) ?{number}(?!\d))")
        for at, child in enumerate(children[1:], 1):
            # A chapter's heading may carry the number of its first article.
            text = child.text or "" if len(child) == 0 else ""
            heads_chapter = at == len(children) - 1 and marks.division_of(Line(tidy(text)))
            if heads_chapter or (printed.match(text) and _is_head_or_label(text)):
                for field in children[:at]:
                    words = text_of(field)
                    if words not in text and (_TITLE.fullmatch(field.tag.lower()) or len(words) > 30):
                        child.addnext(field)
                    else:
                        element.remove(field)
                break


def _is_head_or_label(text: str) -> bool:
    line = Line(tidy(text))
    return bool(marks.head_of(line) or marks.division_of(line) or marks.is_label(line.text))


def _put_numbers_first(root: Element) -> None:
    """A part may give its heading before its number, or its number apart from the word "Article"."""
    for element in list(root.iterdescendants("*")):
        if len(element) < 2 or len(second := element[1]) or not isinstance((first := element[0]).tag, str):
            continue
        number = (second.text or "").strip()
        head = marks.head_of(Line(number)) if 0 < len(number) < 30 and not _in_running_text(second) else None
        if not (head and head.rest == len(number)):
            continue
        if len(first) == 0 and meanings_of((first.text or "").strip(". \n"), False):
            first.text, second.text = f"{first.text} {number}", ""
        elif (
            _TITLE.fullmatch(first.tag.lower())
            and first.tag != second.tag
            and not marks.division_of(Line(text_of(first)))
        ):
            element.insert(0, second)


def _print_stated_numbers(root: Element) -> bool:
    """Numbers that are given only as attributes. False if there are none."""
    printed = False
    for element in list(root.iterdescendants("*")):
        stated = {name.lower(): value.strip() for name, value in element.items()}
        number = next((stated[name] for name in _NUMBER_ATTRIBUTES if name in stated), "")
        head = next(filter(_is_worded_head, stated.values()), "")
        if head or re.fullmatch(NUMBER, number):
            label, heading, words = map(etree.Element, ("stated-number", "heading", "stated-text"))
            label.text, printed = head or f"{number}.", True
            heading.text = next((text for name, text in stated.items() if _TITLE.fullmatch(name) and text != head), "")
            words.text, element.text = element.text, None
            element[:0] = [label, heading, words]
    return printed


def _is_worded_head(text: str) -> bool:
    head = marks.head_of(Line(text)) if " " in text and len(text) < 30 else None
    return bool(head and head.family in ("article", "section") and head.rest == len(text))


def _title(root: Element) -> str:
    """Of the first few titles, the one that names an act, or else the first that is not an article's or a chapter's."""
    found = [each for each in root.iter("*") if _TITLE.fullmatch(each.tag.lower())]
    counts = Counter(each.tag for each in found)
    titles = [(each, text) for each in found[:6] if 3 < len(text := text_of(each)) < 1000]
    titles = [(each, text) for each, text in titles if not (marks.division_of(Line(text)) or text.isdigit())]
    titles.sort(key=lambda found: "short" not in found[0].tag.lower() or len(found[1].split()) < 2)
    own = [text for each, text in titles if counts[each.tag] == 1 or _is_near_root(each)]
    return next((text for text in own if ACT_IN_ANY_LANGUAGE.search(text)), own[0] if own else "")


def _is_near_root(element: Element) -> bool:
    parent = element.getparent()
    return parent is None or parent.getparent() is None or bool(re.match(r"(?i)meta|cover|front", parent.tag))


def _remove_what_is_not_law(root: Element) -> None:
    texts = defaultdict(list)
    for element in root.iterdescendants("*"):
        if len(element) == 0:
            if "<sup>" in (element.text or ""):
                element.text = re.sub(r"<sup>(\d+)</sup>", lambda figures: raised(figures[1]), element.text)
            texts[element.tag].append((element.text or "").strip())
    # Such as the act's abbreviation, which each of its parts repeats. The word "Article" is needed, though.
    constant = {
        tag
        for tag, (first, *others) in texts.items()
        if len(others) > 2 and set(others) == {first} and re.fullmatch(r"\w[\w -]{2,30}", first)
        if not (meanings_of(first, False) or _INLINE.fullmatch(tag.lower()) or _TITLE.fullmatch(tag.lower()))
    }
    whole = len(text_of(root))
    unwanted = []
    for element in root.iterdescendants("*"):
        tag = element.tag.lower()
        # Metadata that comes first in a repeated part gives that part's number and heading.
        parent = element.getparent()
        repeated = any(each is not None and each.tag == parent.tag for each in (parent.getnext(), parent.getprevious()))
        is_metadata = _METADATA.fullmatch(tag) and not (repeated and element.getprevious() is None)
        superseded = tag == "version" and (later := element.getnext()) is not None and later.tag == element.tag
        named = (is_metadata or _LEFT_OUT.fullmatch(tag)) and len(text_of(element)) < whole / 2
        if named or superseded or (element.tag in constant and len(element) == 0 and not _in_running_text(element)):
            unwanted.append(element)
    for element in unwanted:
        element.tag = "del"
    etree.strip_elements(root, "del", with_tail=False)


def _remove_margin_notes(root: Element) -> bool:
    """Typed text may have its sources in a second column, which would end up in the middle of its sentences."""
    typed = [each for each in root.iter("*") if _is_typed(each)]
    rows = [row.rstrip() for each in typed for row in each.text.split("\n")]
    columns = Counter(note.start() for row in rows if len(row) < 140 and (note := _AFTER_MARGIN.search(row)))
    column, count = next(((at, count) for at, count in columns.most_common(3) if at >= 50), (0, 0))
    if count < max(20, len(rows) // 10):
        return False
    for element in typed:
        cut = [row[:column] if row[column - 2 : column] == "  " else row for row in element.text.split("\n")]
        element.text = "\n".join(row for row in cut if row.strip() or not row)
    return True


def _is_typed(element: Element) -> bool:
    """Its line breaks are the author's. A program that indents XML starts no line at the very left."""
    return len(element) == 0 and bool(re.search(r"\n\S|\n {50}", element.text or ""))


def _in_running_text(element: Element) -> bool:
    before = element.getprevious()
    preceding = element.getparent().text if before is None else before.tail
    return bool((preceding or "").strip() or (element.tail or "").strip())


class _Document:
    def __init__(self, root: Element) -> None:
        self.writer = LineWriter()
        self.spans: list[Span] = []
        uses, running = Counter[str](), Counter[str]()
        for element in root.iterdescendants("*"):
            uses[element.tag] += 1
            running[element.tag] += _in_running_text(element)
        self.inline = {tag for tag in uses if running[tag] * 2 > uses[tag] or _INLINE.fullmatch(tag.lower())}
        self.inline -= {"br", "BR"}
        typed = [row for each in root.iter("*") if _is_typed(each) for row in each.text.split("\n")]
        self.width = wrapping_width([row for row in typed if row.strip()])
        self._write(root, quoted=False)

    def _write(self, element: Element, *, quoted: bool) -> None:
        writer, tag = self.writer, element.tag.lower()
        if tag in ("tr", "row"):
            with writer.row():
                for position, cell in enumerate(element.iterchildren("*")):
                    writer.write(CELL_SEPARATOR if position else "")
                    self._write_content(cell, quoted)
        elif is_raised(element):
            with writer.raised():
                self._write_content(element, quoted)
        elif element.tag not in self.inline:
            self._write_block(element, quoted or bool(_QUOTATION.fullmatch(tag)))
        elif len(element) == 0 and not element.text:
            accented = html5.get(f"{element.tag.replace('fada', 'acute')};", "")
            writer.write(_CHARACTERS.get(tag, accented))
        elif address := element.get("href"):
            with writer.link(address):
                self._write_content(element, quoted)
        else:
            self._write_content(element, quoted)

    def _write_block(self, element: Element, quoted: bool) -> None:
        writer = self.writer
        writer.end_line()
        first = len(writer.lines)
        if _is_typed(element):
            writer.lines += preformatted(element.text, self.width)
        else:
            self._write_content(element, quoted)
        writer.end_line()
        own = writer.lines[first:]
        if not own:
            return
        for line in own if quoted else ():
            line.role = "quoted"
        if len(own) == 1 and not quoted and _TITLE.fullmatch(element.tag.lower()) and not marks.head_of(own[0]):
            own[0].role = "heading"
        if _ANNEX.fullmatch(element.tag.lower()) and not quoted and first:
            own[0].role = "annex"
        self.spans.append(Span(element.tag, first, len(writer.lines)))

    def _write_content(self, element: Element, quoted: bool) -> None:
        self.writer.write(element.text)
        for child in element:
            if isinstance(child.tag, str):
                self._write(child, quoted=quoted)
            self.writer.write(child.tail)


def _mark_divisions(lines: list[Line], spans: list[Span], articles: list[Span]) -> None:
    """An element that holds articles and opens with a number or a heading of its own is a chapter of some kind."""
    starts = {span.start for span in articles}
    inside = {index for span in articles for index in range(span.start, span.end)}
    uses = Counter(span.kind for span in spans)
    for span in spans:
        line = lines[span.start]
        opens = span.start not in inside and not starts.isdisjoint(range(span.start, min(span.start + 6, span.end)))
        if opens and span.start and uses[span.kind] > 1 and not marks.division_of(line):
            if _LABEL.fullmatch(line.text):
                line.mark = Mark("division", line.text, len(line.text), str(span.kind))
            elif line.role == "heading":
                line.mark = Mark("division", "", 0, str(span.kind))
