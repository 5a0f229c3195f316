"""Word's styles and automatic numbering. The numbers are not in the text: they are counted, as Word does."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from legalindex.formats.markup import Element

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def setting(element: Element | None, name: str = "val") -> str | None:
    """An attribute, in whichever of Word's namespaces."""
    return None if element is None else next((v for k, v in element.items() if k.endswith(f"}}{name}")), None)


def whole_number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 6 else default


def switched_on(element: Element | None) -> bool:
    return element is not None and setting(element) not in ("0", "false", "off")


@dataclass(frozen=True)
class Look:
    """What a style or a paragraph's own settings say, over the style that they build on."""

    name: str = ""
    list_id: str = "0"
    list_level: int | None = None
    # As in Line.
    level: int = 0
    bold: bool = False
    # The settings that change what its letters say, by their tag. One that is switched off is empty.
    letters: dict[str, str] = field(default_factory=dict)

    def with_letters(self, settings: Element | None) -> "Look":
        own = {}
        for each in () if settings is None else settings:
            if each.tag in ("vanish", "strike", "dstrike"):
                own[each.tag] = "on" if switched_on(each) else ""
            elif each.tag in ("vertAlign", "rFonts") and (value := setting(each) or setting(each, "ascii")):
                own[each.tag] = value
        return replace(self, letters=self.letters | own) if own else self

    def under(self, settings: Element | None) -> "Look":
        if settings is None:
            return self
        outline = whole_number(setting(settings.find("outlineLvl")), self.level - 1) + 1
        list_level = setting(settings.find("numPr/ilvl"))
        return replace(
            self,
            list_id=setting(settings.find("numPr/numId")) or self.list_id,
            list_level=self.list_level if list_level is None else min(whole_number(list_level, 0), 8),
            level=outline if outline < 10 else 0,
        )


def read_styles(root: Element) -> dict[str, Look]:
    styles = {setting(style, "styleId") or "": style for style in root.iter("style")}
    looks = {}
    for key, style in styles.items():
        lineage = [style]
        while len(lineage) < 20 and (base := setting(lineage[-1].find("basedOn"))) in styles:
            lineage.append(styles[base])
        look = Look()
        for each in reversed(lineage):
            look = look.under(each.find("pPr")).with_letters(each.find("rPr"))
            look = replace(look, bold=look.bold if each.find("rPr/b") is None else switched_on(each.find("rPr/b")))
        name = (setting(style.find("name")) or "").lower()
        heading = re.fullmatch(r"heading (\d)", name)
        looks[key] = replace(look, name=name, level=int(heading[1]) if heading else look.level)
    return looks


class Numbering:
    def __init__(self, root: Element) -> None:
        self._schemes = {setting(each, "abstractNumId"): each for each in root.iter("abstractNum")}
        self._lists = {setting(each, "numId"): each for each in root.iter("num")}
        self._by_style = {setting(each.find("styleLink")): key for key, each in self._schemes.items()}
        self._levels: dict[str, dict[int, Element]] = {}
        # Lists that share a scheme go on counting from each other, unless one says where to start.
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._starts: dict[str, dict[int, int]] = {}
        self._latest = "0"

    def label(self, look: Look, style: str) -> str:
        if look.list_id not in self._lists:
            return ""
        self._latest = look.list_id
        level = look.list_level
        if level is None:
            levels = self._levels_of(look.list_id).items()
            level = next((at for at, each in levels if setting(each.find("pStyle")) == style), 0)
        return self._next(look.list_id, level)

    def field_label(self, instruction: str) -> str:
        """A LISTNUM field numbers within a line: the "(1)" of "5.—(1)"."""
        level = re.search(r"\\l (\d)", instruction)
        return self._next(self._latest, int(level[1]) - 1) if level and self._latest in self._lists else ""

    def _scheme_of(self, list_id: str) -> str | None:
        key = setting(self._lists[list_id].find("abstractNumId"))
        linked = setting(self._schemes[key].find("numStyleLink")) if key in self._schemes else None
        return self._by_style.get(linked, key) if linked else key

    def _levels_of(self, list_id: str) -> dict[int, Element]:
        if list_id not in self._levels:
            own = self._lists[list_id]
            defined = [*self._schemes.get(self._scheme_of(list_id), own).iter("lvl"), *own.iter("lvl")]
            self._levels[list_id] = {whole_number(setting(each, "ilvl"), 0): each for each in defined}
            self._starts[list_id] = {
                whole_number(setting(start.getparent(), "ilvl"), 0): whole_number(setting(start), 1)
                for start in own.iter("startOverride")
            }
        return self._levels[list_id]

    def _next(self, list_id: str, level: int) -> str:
        levels = self._levels_of(list_id)
        if level not in levels:
            return ""
        counts = self._counts[self._scheme_of(list_id)]

        def start(at: int) -> int:
            return whole_number(setting(levels[at].find("start")), 1) if at in levels else 1

        counts[level] = self._starts[list_id].pop(level, counts.get(level, start(level) - 1) + 1)
        for deeper in [at for at in counts if at > level]:
            # Articles usually count on through the chapters, which their level says with a restart of 0.
            if deeper not in levels or level < whole_number(setting(levels[deeper].find("lvlRestart")), deeper):
                del counts[deeper]

        def filled_in(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            legal = at not in levels or switched_on(levels[level].find("isLgl"))
            return spelled(counts.setdefault(at, start(at)), None if legal else setting(levels[at].find("numFmt")))

        if setting(levels[level].find("numFmt")) == "bullet":
            return "•"
        return re.sub(r"%([1-9])", filled_in, (setting(levels[level].find("lvlText")) or "")[:100])


def spelled(number: int, form: str | None) -> str:
    if form in ("lowerLetter", "upperLetter") and 0 < number < 800:
        text = chr(97 + (number - 1) % 26) * ((number + 25) // 26)
    elif form in ("lowerRoman", "upperRoman"):
        text = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    else:
        return "" if form == "none" else f"{number:0{2 if form == 'decimalZero' else 1}}"
    return text.upper() if form.startswith("upper") else text
