"""Normattiva's habits, which its XML, PDF and text share."""

import datetime
import re
from itertools import groupby

from legalindex.formats.dates import parse_date
from legalindex.formats.lines import Line, cut, provision_of
from legalindex.formats.parsed import ParsedCode, Provision
from legalindex.formats.structure.finder import find_provisions
from legalindex.formats.structure.marks import annex_of, head_of

# "AGGIORNAMENTO (5)" and the paragraphs under it that report what a later act or judgment did.
_UPDATE_NOTE = re.compile(
    r"(?:^|\s)(?:-{5,40}\s+)?AGGIORNAMENT[OI] ?\(\d+\w?\)"
    r"(?:(?:\s-{5,40})?\s[^\n]{0,500}?\b[Hh]a(?:nno)? [^\n]{0,20}?(?:disposto|dichiarato)\b.*)*"
)
_NOTE_MARK = re.compile(r"\s?\(\( ?\d+[a-z]? ?\)\)")
_OPENING_OR_CLOSING = re.compile(r"\(\( ?| ?\)\)(?!\))")
ATTACHED_ARTICLE = re.compile(r"(.*)-art\. ?(.+)", re.I)


def version_date(eli: str) -> datetime.date | None:
    """The day of a consolidated text. For the codes, the file's own date is only that of the decree's few articles."""
    consolidated = re.search(r"/CONSOLIDATED/(\d{8})\b", eli)
    return parse_date(consolidated[1]) if consolidated else None


def remove_editors_marks(code: ParsedCode) -> None:
    """The (( )) around amended words move at each amendment, and would make unchanged articles look changed."""
    code.title = re.sub(r" ?\(\d{2,3}[A-Z]\d{4,5}\)$", "", code.title)
    for provision in code.provisions:
        if "AGGIORNAMENT" in provision.text:
            cut(provision, [note.span() for note in _UPDATE_NOTE.finditer(provision.text)])
        if "((" in provision.text or "))" in provision.text:
            cut(provision, [mark.span() for mark in _NOTE_MARK.finditer(provision.text)])
            cut(provision, _double_brackets(provision.text))
            cut(provision, [gap.span() for gap in re.finditer(r"^\s+|\n(?=\n)|(?<=\n) | (?=\n)|\n$", provision.text)])
        bracketed = re.match(r"\( ?([A-Z][^()\n]{3,400})\)[. ]*(?:\n|$)", provision.text)
        if bracketed and provision.kind == "article" and not provision.heading:
            provision.heading = bracketed[1]
            cut(provision, [bracketed.span()])
        provision.heading = _plain(provision.heading)
        provision.path = tuple(map(_plain, provision.path))


def attached_code(documents: list[tuple[str, list[Line]]], own_articles: int) -> list[Provision]:
    """The civil and other codes are annexed to the decree that approves them, an attachment for each article."""
    provisions = []
    for part, group in groupby(documents, lambda document: ATTACHED_ARTICLE.sub(r"\1", document[0])):
        members = list(group)
        if len(members) <= own_articles:
            label = annex_of(Line(part))
            number, heading = (label.number, label.title) if label else ("", part)
            text = [line for _, lines in members for line in lines]
            provisions.append(provision_of(text, kind="annex", number=number, heading=heading))
            continue
        for name, lines in members:
            head = next((line for line in lines if (found := head_of(line)) and found.family == "article"), None)
            if head is None:
                lines.insert(0, head := Line(ATTACHED_ARTICLE.sub(r"Art. \2", name)))
            head.role = "article"
        for provision in find_provisions([line for _, lines in members for line in lines])[0]:
            provision.path = (part, *(title for title in provision.path if title.casefold() != part.casefold()))
            if provision.kind == "article" or provision.text.casefold() != part.casefold():
                provisions.append(provision)
    return provisions


def _double_brackets(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    depth = position = 0
    for mark in _OPENING_OR_CLOSING.finditer(text):
        between = text[position : mark.start()]
        # "(vedi lettera a))" closes a bracket of its own, and "lettera a)" opens none.
        own = mark[0][-1] == ")" and depth == 0 and (between.rfind("(") > between.rfind(")") or spans)
        if not own:
            spans.append(mark.span())
            depth = 1 if mark[0][0] == "(" else 0
        position = mark.end()
    return spans


def _plain(heading: str) -> str:
    if re.search(r"\(\(|\)\)", heading):
        heading = " ".join(_OPENING_OR_CLOSING.sub(" ", _NOTE_MARK.sub("", heading)).split()).rstrip(". ")
    bracketed = re.fullmatch(r"\(([^()]*)\)\.?", heading)
    return bracketed[1].strip() if bracketed else heading
