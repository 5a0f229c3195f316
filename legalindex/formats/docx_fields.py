"""Word's fields: an instruction, and often the result that Word last worked out for it."""

import re
from contextlib import ExitStack
from dataclasses import dataclass, field

from legalindex.formats.docx_numbering import Numbering, spelled
from legalindex.formats.docx_symbols import symbol_text
from legalindex.formats.lines import LineWriter

_ARGUMENT = re.compile(r'"([^"]*)"|(\S+)')
_FORMS = {"roman": "lowerRoman", "ROMAN": "upperRoman", "alphabetic": "lowerLetter", "ALPHABETIC": "upperLetter"}
_OUTLINE = (
    ("upperRoman", "{}."),
    ("upperLetter", "{}."),
    ("decimal", "{}."),
    ("lowerLetter", "{})"),
    ("decimal", "({})"),
    ("lowerLetter", "({})"),
    ("lowerRoman", "({})"),
)


@dataclass
class _Field:
    instruction: str = ""
    in_result: bool = False
    # True where the result is worked out here, so that a stored one must not be written too.
    computed: bool = False
    link: ExitStack = field(default_factory=ExitStack)


class Fields:
    """Follows the fields that are open, which nest and may run over several paragraphs."""

    def __init__(self, writer: LineWriter, numbering: Numbering) -> None:
        self._writer, self._numbering = writer, numbering
        self._open: list[_Field] = []
        self._counts: list[int] = []
        # The heading level of this paragraph, and of the last heading that a field numbered. 0 is body text.
        self._level = self._heading_level = 0

    @property
    def hides_text(self) -> bool:
        return any(each.computed or not each.in_result for each in self._open)

    def begin(self, instruction: str = "") -> None:
        self._open.append(_Field(instruction))

    def instruct(self, text: str) -> None:
        if self._open:
            self._open[-1].instruction += text

    def separate(self) -> None:
        """The instruction is complete, and the result begins."""
        if not self._open or (current := self._open[-1]).in_result:
            return
        current.in_result = True
        kind, *arguments = [quoted or bare for quoted, bare in _ARGUMENT.findall(current.instruction)] or [""]
        if self.hides_text:
            return
        if kind.upper() == "HYPERLINK" and (address := _address(arguments)):
            current.link.enter_context(self._writer.link(address))
        elif text := self._result(kind.upper(), arguments, current.instruction):
            self._writer.write(text)
            current.computed = True

    def end(self) -> None:
        self.separate()
        if self._open:
            self._open.pop().link.close()

    def start_paragraph(self, level: int) -> None:
        self._level = level

    def end_paragraph(self) -> None:
        """A link ends with its line. A field that was left unfinished must not hide the rest of the document."""
        for each in self._open:
            each.link.close()
        self._open = [each for each in self._open if each.in_result and not each.computed]

    def _result(self, kind: str, arguments: list[str], instruction: str) -> str:
        """For the fields whose result Word does not store."""
        if kind == "LISTNUM":
            return self._numbering.field_label(instruction) + " "
        if kind in ("AUTONUM", "AUTONUMLGL", "AUTONUMOUT"):
            return self._next_number(kind, arguments) + " "
        if kind == "SYMBOL" and arguments and re.fullmatch(r"[1-9]\d{0,4}|0x[0-9a-fA-F]{1,4}", arguments[0]):
            return symbol_text(chr(int(arguments[0], 0)), _switch(arguments, "\\f"))
        if kind == "EQ" and (fraction := re.search(r"\\f ?\(([\w.]+)[,;] ?([\w.]+)\)", instruction, re.I)):
            return f" {fraction[1]}/{fraction[2]}"
        return ""

    def _next_number(self, kind: str, arguments: list[str]) -> str:
        """Headings count at their own level, and body text one level under the heading above it."""
        self._heading_level = self._level or self._heading_level
        level = self._level or self._heading_level + 1
        self._counts = (self._counts + [0] * level)[:level]
        self._counts[-1] += 1
        if kind == "AUTONUMOUT":
            form, pattern = _OUTLINE[min(level, len(_OUTLINE)) - 1]
            return pattern.format(spelled(self._counts[-1], form))
        if kind == "AUTONUM":
            return spelled(self._counts[-1], _FORMS.get(_switch(arguments, "\\*"))) + (_switch(arguments, "\\s") or ".")
        return ".".join(str(count) for count in self._counts if count) + ("" if "\\e" in arguments else ".")


def _switch(arguments: list[str], name: str) -> str:
    return arguments[arguments.index(name) + 1] if name in arguments[:-1] else ""


def _address(arguments: list[str]) -> str:
    """Empty for a link to a bookmark in the same document."""
    if not arguments or arguments[0].startswith("\\"):
        return ""
    anchor = _switch(arguments, "\\l")
    return f"{arguments[0]}#{anchor}" if anchor else arguments[0]
