"""One reader for all legislative XML, steered by a table of element names."""

from collections.abc import Iterable
from dataclasses import dataclass

from legalindex.formats.lines import CELL_SEPARATOR, Line, LineWriter, joined, provision_of
from legalindex.formats.markup import Element, is_raised
from legalindex.formats.parsed import Provision
from legalindex.formats.structure.marks import annex_of, reads_as_heading
from legalindex.formats.structure.numbers import bare_number
from legalindex.formats.structure.words import PREAMBLE, REPEAL_NOTE

Names = frozenset[str]
# Stands for a line break that a publisher typed instead of marking it.
LINE_BREAK = "\u2028"
_ADDRESSES = ("href", "{http://www.w3.org/1999/xlink}href", "doc", "URI")
# As BWB, Akoma Ntoso, the United Kingdom and the United States write a part's status.
_STATUSES = {
    **dict.fromkeys(("vervallen", "removed", "temporarilyremoved", "repealed"), "repealed"),
    **dict.fromkeys(("nogniet", "prospective"), "pending"),
}


def names(spaced: str) -> Names:
    return frozenset(spaced.split())


@dataclass(frozen=True)
class Dialect:
    """Chapters need no names: whatever holds articles and has a label or heading is one."""

    # The first of these that a file uses, outside annexes and quotations, are its articles.
    articles: tuple[Names, ...]
    # "Art. 5", "(a)", "Chapter II"
    labels: Names
    headings: Names
    # What begins a line. Unknown elements run on with the text around them, so their words are never lost.
    blocks: Names
    preambles: Names = frozenset()
    recitals: Names = frozenset()
    closings: Names = frozenset()
    annexes: Names = frozenset()
    schedules: Names = frozenset()
    # Text of another act, inside an amendment.
    quotations: Names = frozenset()
    # Metadata, editors' notes and lists of contents.
    skipped: Names = frozenset()
    # Kept only in annexes, where they qualify tables and forms. Elsewhere they give sources.
    footnotes: Names = frozenset()
    links: Names = frozenset()
    # Holds an element's label and heading, where they are not its own children.
    heading_groups: Names = frozenset()
    rows: Names = frozenset({"tr", "row"})
    cells: Names = frozenset({"td", "th", "entry"})


def read_provisions(body: Element, dialect: Dialect) -> list[Provision]:
    reader = _Reader(body, dialect)
    reader.read_children(body, (), ())
    return reader.provisions


def lines_of(elements: Iterable[Element], dialect: Dialect, *, with_footnotes: bool = False) -> list[Line]:
    text = _Text(dialect, with_footnotes)
    for element in elements:
        text.write(element)
        text.writer.end_line()
    return text.finish()


def one_line(elements: Iterable[Element], dialect: Dialect) -> str:
    return " ".join(line.text for line in lines_of(elements, dialect))


def _status(element: Element) -> str:
    """What a chapter says of itself holds for its articles, unless they say otherwise. The act's own is not theirs."""
    for each in (element, *list(element.iterancestors())[:-2]):
        if stated := each.get("status") or each.get("Status"):
            return _STATUSES.get(stated.lower(), "")
    return ""


class _Reader:
    def __init__(self, body: Element, dialect: Dialect) -> None:
        self.dialect = dialect
        self.provisions: list[Provision] = []
        self.articles: set[Element] = set()
        # The elements that have an article or annex somewhere inside.
        self.holders: set[Element] = set()
        self.after_articles = False
        self.attached = dialect.annexes | dialect.schedules
        outside = self.attached | dialect.quotations | dialect.skipped | dialect.footnotes | dialect.preambles
        for tags in dialect.articles:
            self.articles = self.articles or {
                element for element in body.iter(*tags) if next(element.iterancestors(*outside), None) is None
            }
        for element in (*self.articles, *body.iter(*self.attached, *dialect.preambles, *dialect.closings)):
            for ancestor in element.iterancestors():
                if ancestor in self.holders:
                    break
                self.holders.add(ancestor)

    def read_children(self, parent: Element, own: Iterable[Element], path: tuple[str, ...]) -> None:
        dialect = self.dialect
        loose = _Text(dialect)
        loose.writer.write(parent.text)
        for child in parent:
            tag = child.tag
            if not isinstance(tag, str) or child in own or tag in dialect.skipped or tag in dialect.footnotes:
                pass
            elif child in self.articles or tag in self.attached or tag in dialect.preambles | dialect.closings:
                loose = self._add_loose(loose, path)
                first = len(self.provisions)
                self._add(child, path)
                for provision in self.provisions[first:]:
                    provision.status = _status(child)
            elif child in self.holders and tag not in dialect.quotations:
                loose = self._add_loose(loose, path)
                label, heading, used = self._head(child)
                title = f"{label} {heading}".strip()
                self.read_children(child, used, (*path, title) if title else path)
            else:
                self._add_without_articles(child, loose, path)
            loose.writer.write(child.tail)
        self._add_loose(loose, path)

    def _add(self, element: Element, path: tuple[str, ...]) -> None:
        dialect = self.dialect
        if element.tag in dialect.preambles:
            self._add_preamble(element)
        elif element.tag in dialect.closings:
            self._add_text(lines_of([element], dialect), "closing")
        elif element in self.articles:
            label, heading, used = self._head(element)
            # An article without a number is cited by its heading.
            number, heading = (bare_number(label), heading) if label else (heading[:100], heading[100:] and heading)
            lines = _Text(dialect).inside(element, used)
            self.provisions.append(provision_of(lines, kind="article", number=number, heading=heading, path=path))
            self.after_articles = True
        else:
            self._add_annex(element)

    def _add_annex(self, element: Element) -> None:
        label, heading, used = self._head(element)
        lines = _Text(self.dialect, with_footnotes=True).inside(element, used)
        if not label and not heading and lines and annex_of(lines[0]):
            label = lines.pop(0).text
        kind = "schedule" if element.tag in self.dialect.schedules else "annex"
        if named := annex_of(Line(label or heading, role="annex")):
            kind = "schedule" if named.word == "schedule" else kind
            if named.title != label:
                label, heading = named.number, f"{named.title} {heading if label else ''}".strip()
        if not heading and len(lines) > 1 and reads_as_heading(lines[0].text):
            heading = lines.pop(0).text
        if lines or heading or label:
            self.provisions.append(provision_of(lines, kind=kind, number=bare_number(label), heading=heading))

    def _add_preamble(self, element: Element) -> None:
        recitals = self.dialect.recitals
        numbered = {each for each in (element.iter(*recitals) if recitals else ()) if self._recital_label(each)}
        holders = {ancestor for recital in numbered for ancestor in recital.iterancestors()}
        waiting: list[Element] = []

        def visit(part: Element) -> None:
            if part in numbered:
                self._add_text(lines_of(waiting, self.dialect), "preamble")
                waiting.clear()
                label = self._recital_label(part)
                lines = lines_of([part], self.dialect)
                if lines and lines[0].text.startswith(label):
                    lines[0] = lines[0].after(len(label) + 1)
                self.provisions.append(provision_of(lines, kind="recital", number=bare_number(label)))
            elif part in holders:
                for child in part.iterchildren("*"):
                    visit(child)
            else:
                waiting.append(part)

        visit(element)
        self._add_text(lines_of(waiting, self.dialect), "preamble")

    def _recital_label(self, recital: Element) -> str:
        first = next(recital.iter(*self.dialect.labels), None)
        return "" if first is None else one_line([first], self.dialect)

    def _add_without_articles(self, element: Element, loose: "_Text", path: tuple[str, ...]) -> None:
        """A division with text but no articles, such as transitional provisions, is kept under its heading."""
        label, heading, used = self._head(element)
        if not heading:
            loose.write(element)
            return
        lines = _Text(self.dialect).inside(element, used)
        if not all(REPEAL_NOTE.fullmatch(line.text) for line in lines):
            kind = "annex" if self.after_articles else "preamble"
            self.provisions.append(provision_of(lines, kind=kind, heading=f"{label} {heading}".strip(), path=path))

    def _add_loose(self, loose: "_Text", path: tuple[str, ...]) -> "_Text":
        lines = loose.finish()
        if not all(REPEAL_NOTE.fullmatch(line.text) for line in lines):
            self._add_text(lines, "preamble", path)
        return _Text(self.dialect)

    def _add_text(self, lines: list[Line], kind: str, path: tuple[str, ...] = ()) -> None:
        heading = lines.pop(0).text if lines and PREAMBLE.fullmatch(lines[0].text) else ""
        if not lines:
            return
        new = provision_of(lines, kind=kind, heading=heading, path=path)
        last = self.provisions[-1] if self.provisions else None
        if last and (last.kind, last.path) == (kind, path):
            both = joined([Line(last.text, last.links), Line(new.text, new.links)])
            last.text, last.links, last.heading = both.text, both.links, last.heading or heading
        else:
            self.provisions.append(new)

    def _head(self, element: Element) -> tuple[str, str, list[Element]]:
        """An element's label and heading, and the children that they came from."""
        dialect = self.dialect
        used, labels, headings = [], [], []
        for child in element.iterchildren("*"):
            if child.tag in dialect.heading_groups:
                parts = list(child.iterchildren("*"))
            elif child.tag in dialect.labels or child.tag in dialect.headings:
                parts = [child]
            elif child.tag in dialect.blocks:
                break
            else:
                continue
            used.append(child)
            labels += [part for part in parts if part.tag in dialect.labels]
            headings += [part for part in parts if part.tag not in dialect.labels]
        return one_line(labels, dialect), one_line(headings, dialect), used


class _Text:
    def __init__(self, dialect: Dialect, with_footnotes: bool = False) -> None:
        self.dialect = dialect
        self.writer = LineWriter()
        self.with_footnotes = with_footnotes
        self.footnotes: list[Element] = []

    def inside(self, element: Element, skipped: Iterable[Element]) -> list[Line]:
        self._write_content(element, skipped)
        return self.finish()

    def finish(self) -> list[Line]:
        for footnote in self.footnotes:
            self.writer.finish()
            self._write_content(footnote)
        return self.writer.finish()

    def write(self, element: Element) -> None:
        dialect, writer, tag = self.dialect, self.writer, element.tag
        if not isinstance(tag, str) or tag in dialect.skipped:
            return
        if tag in dialect.footnotes:
            if self.with_footnotes:
                self.footnotes.append(element)
        elif tag in dialect.labels:
            writer.end_line()
            self._write_content(element)
            writer.write(" ")
            writer.label_waits = True
        elif tag in dialect.rows:
            with writer.row():
                self._write_content(element)
        elif tag in dialect.cells:
            if next(element.itersiblings(*dialect.cells, preceding=True), None) is not None:
                writer.write(CELL_SEPARATOR)
            self._write_content(element)
        elif tag in dialect.blocks or tag in dialect.headings or tag in dialect.heading_groups:
            writer.end_line()
            waited = writer.label_waits
            self._write_content(element)
            # A label of its own that found no text, as in a repealed paragraph, must not take the next one's.
            writer.label_waits = writer.label_waits and waited
            writer.end_line()
        elif is_raised(element):
            with writer.raised():
                self._write_content(element)
        elif tag in dialect.links and (address := next(filter(None, map(element.get, _ADDRESSES)), "#")) != "#":
            with writer.link(address):
                self._write_content(element)
        else:
            self._write_content(element)

    def _write_content(self, element: Element, skipped: Iterable[Element] = ()) -> None:
        self._write_words(element.text)
        for child in element:
            if child not in skipped:
                self.write(child)
            self._write_words(child.tail)

    def _write_words(self, words: str | None) -> None:
        if words:
            first, *others = words.split(LINE_BREAK)
            self.writer.write(first)
            for other in others:
                self.writer.end_line()
                self.writer.write(other)
