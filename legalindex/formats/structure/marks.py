"""What single lines look like: the head of an article, chapter or annex; a heading; a list item; a quotation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from legalindex.formats.lines import Line
from legalindex.formats.structure.numbers import NUMBER, Position, bare_number, position
from legalindex.formats.structure.words import REPEAL_NOTE, any_of
from legalindex.numerals import ROMAN

# Ways to number articles, the least ambiguous first: "Article 5"; "Section 5" or "§ 5"; "5."; "5.1".
FAMILIES = ("article", "section", "bare", "dotted")

_OPEN = r"(?:\(\( ?|\[ ?)?"
_GAP = r"(?P<gap>[⁰¹²³⁴-⁹*]*[°º]?(?:\)\)|\])?(?: ?[.:|–—-]){0,3}(?:\)\))? ?)"
_ORDINAL = any_of("ordinal")
_HEADS = {
    "article": re.compile(
        rf"{_OPEN}(?=[A-Z])(?:(?P<sole>{any_of('sole article')})|{any_of('article')}\.? ?(?P<number>{NUMBER})){_GAP}"
    ),
    "section": re.compile(rf"{_OPEN}(?=[A-Z§])(?:{any_of('section')}\.? |§ ?)(?P<number>{NUMBER}){_GAP}"),
    "bare": re.compile(rf"\[?(?P<number>\d{{1,4}}(?:[A-Z]{{1,3}}|[a-z])?)(?=\.(?!\d)| [A-Z(]|[—–]|$){_GAP}"),
    "dotted": re.compile(rf"(?P<number>\d{{1,3}}(?:\.\d{{1,3}}){{1,3}}[A-Za-z]?)(?=\.? ){_GAP}"),
}
_DIVISION = re.compile(
    rf"{_OPEN}(?![a-z]\w* [a-z\d]+ [a-z])(?:(?P<word>{any_of('division')}|§) ?(?:{NUMBER}|(?:{_ORDINAL}|[A-Z])\b)"
    rf"|(?:{_ORDINAL}|\d+[a-z]?\.|{ROMAN}\.) (?P<last_word>{any_of('division')})\b(?! \d)(?: [A-Z]\b)?){_GAP}"
)
_ANNEX = re.compile(
    rf"(?=[A-Z])(?:(?i:the) )?(?:(?P<ordinal>{_ORDINAL}) )?(?P<word>{any_of('annex', 'schedule')})\b"
    rf"(?: (?P<number>{NUMBER}|[A-Z]\d?\b))?{_GAP}"
)
_LABEL = re.compile(
    r"(?:\(\()?[«“‘\"]?(?:\(?(?:\d{1,3}(?:\.\d+)*[A-Za-z]{0,2}|[A-Za-z]{1,2}|[ivxl]{1,6}|[IVXL]{1,6})"
    r"(?:-?(?:bis|ter|quater|[a-z]+ies))?(?:\)|\.|°\.?)|[-–—•·▪◦*])(?: |$)"
)
_CLOSES_QUOTATION = re.compile(r"[”’»\"“'][.;,) ]{0,3}(?: ?(?:and|or))?$")
_INTRODUCES = (":", "—", "–", "-")
# A quotation that runs on for longer than this was never closed.
_LONGEST_QUOTATION = 3000


@dataclass(slots=True)
class Head:
    """A line that may begin an article."""

    index: int
    family: str
    number: str
    position: Position
    # Where the words after the number begin.
    rest: int
    # How much it looks like one, apart from its place in the numbering. Below zero, it looks like something else.
    weight: float = 0


@dataclass(slots=True)
class Label:
    """The head of a division ("chapter", "capo") or annex."""

    word: str
    number: str
    title: str


def find_heads(lines: Sequence[Line]) -> list[Head]:
    heads: list[Head] = []
    for index, line in enumerate(lines):
        head = head_of(line, index)
        under_heading = head and heads and heads[-1].index == index - 1 and stands_out(lines[index - 1])
        if head and not (under_heading and repeated_number(heads[-1], line)):
            heads.append(head)
    return heads


def head_of(line: Line, index: int = 0) -> Head | None:
    for family, pattern in _HEADS.items():
        if match := pattern.match(line.text):
            rest = line.text[match.end() :]
            if line.role == "article" or not _runs_on(match["gap"], rest, line):
                number = bare_number(match["number"] or match["sole"])
                at = position(number)
                return at and Head(index, "article" if line.role == "article" else family, number, at, match.end())
    if line.role == "article":
        # In a language without a word table.
        found = re.search(NUMBER, line.text)
        number = bare_number(found[0] if found else line.text)
        return Head(index, "article", number, position(number) or Position("", (1,), ""), len(line.text))
    return None


def repeated_number(head: Head, line: Line) -> int:
    """Some publishers print the number in the heading and again before the text. Gives the length of the second."""
    again = head_of(line) if head.family == "bare" else None
    if not again or again.number != head.number:
        return 0
    # Under heading 1, a plain "1." is the first paragraph.
    return again.rest if head.number != "1" or line.prominent or line.text[again.rest :].startswith("(1)") else 0


def division_of(line: Line) -> Label | None:
    match = _DIVISION.match(line.text)
    if not match or line.continues or len(line.text) > 400:
        return None
    title = line.text[match.end() :]
    if not stands_out(line) and (_runs_on(match["gap"], title, line) or title.endswith((",", ";", ":"))):
        return None
    if (
        title.endswith(".")
        and not (stands_out(line) or title.isupper())
        and len(title.split()) > (12 if match["gap"].strip() else 7)
    ):
        return None
    word = (match["word"] or match["last_word"]).lower()
    return Label("§" if word == "paragraaf" else word, "", title)


def annex_of(line: Line) -> Label | None:
    match = _ANNEX.match(line.text)
    if not match or line.continues or len(line.text) > 400:
        return Label("annex", "", line.text) if line.role == "annex" else None
    title = line.text[match.end() :]
    number = match["number"] or match["ordinal"] or ""
    if not (stands_out(line) or match["word"].isupper() or re.match("(?:behorende?|bij|zu) ", title)):
        sentence = line.text.endswith((".", ",", ";", ":")) and (title or not number)
        if sentence or _runs_on(match["gap"], title, line) or (title and not number and not match["gap"].strip()):
            return None
    return Label("schedule" if match["word"].lower() == "schedule" else "annex", number, title)


def stands_out(line: Line) -> bool:
    return bool(line.level or line.prominent or line.role not in ("", "quoted"))


def starts_item(text: str) -> bool:
    return bool(_LABEL.match(text))


def is_label(text: str) -> bool:
    return bool(_LABEL.fullmatch(text))


def reads_as_heading(text: str) -> bool:
    """Short, capitalised and not a sentence."""
    return (
        0 < len(text) <= 200
        and text.lstrip("(“‘\"' ")[:1].isupper()
        and not is_sentence(text)
        and not starts_item(text)
        and " | " not in text
        and not REPEAL_NOTE.fullmatch(text)
    )


def is_sentence(text: str) -> bool:
    # Normattiva puts the number of a note, "((19))", after the stop.
    text = text.rstrip("(0123456789) ") if text.endswith("))") else text
    return text.rstrip(')”’»"] ').endswith((".", ",", ";", "?", "!", *_INTRODUCES)) and not text.endswith("etc.")


def introduces(line: Line) -> bool:
    return line.text.endswith(_INTRODUCES)


def find_quoted(lines: Sequence[Line]) -> list[bool]:
    """Which lines lie inside the text that an amendment quotes."""
    closing = [len(lines) + _LONGEST_QUOTATION] * (len(lines) + 1)
    for index in reversed(range(len(lines))):
        closing[index] = index if _closes_quotation(lines[index].text) else closing[index + 1]
    quoted = [line.role == "quoted" for line in lines]
    end = -1
    for index, line in enumerate(lines):
        if index > end and _opens_quotation(line.text, index > 0 and introduces(lines[index - 1])):
            end = closing[index] if closing[index] - index < _LONGEST_QUOTATION else index
            quoted[index + 1 : end + 1] = [True] * (end - index)
    return quoted


def _closes_quotation(text: str) -> bool:
    if not _CLOSES_QUOTATION.search(text[-12:]):
        return False
    # A line may end in a quoted word of its own. American acts open each quoted paragraph anew.
    own = text[1:].count("“") + text[1:].count("«") + text[1:].count("‘")
    return not own or "„" in text or len(re.findall(r"[”»]|’(?!\w)", text)) > own or text[-3:].count('"') > 0


def _opens_quotation(text: str, introduced: bool) -> bool:
    if introduced and text[0] in "“‘«„\"'":
        return not re.search(r"[”»\"“]|[’'](?!\w)", text[1:])
    return bool(re.search(r"[:—] ?[«“„][^«»“”]*$", text[-300:]))


def _runs_on(gap: str, rest: str, line: Line) -> bool:
    """Whether the number is a reference that begins a sentence: "Article 5(2) applies", "Artikel 8 is van…"."""
    if not rest or line.level:
        return False
    if not gap:
        return True
    if gap.strip():
        return False
    return rest[0].islower() or rest[0] in ",;)" or bool(re.match(r"\([^()]{1,200}\)[,( ]*[a-z(]", rest))
