"""Word's symbol fonts and equations, as ordinary text."""

import re

from legalindex.formats.docx_numbering import setting
from legalindex.formats.markup import Element

UNKNOWN = "\ufffd"

# Adobe's Symbol encoding, from code 0x20 and from code 0xA0.
_SYMBOL_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
_SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
_FONTS = {
    "symbol": dict(enumerate(_SYMBOL_LOW, 0x20)) | dict(enumerate(_SYMBOL_HIGH, 0xA0)) | {0xF1: "⟩", 0xF2: "∫"},
    # Only the bullets, boxes, ticks and arrows that forms and lists use.
    "wingdings": dict(zip(b" lnoq\x9f\xa7\xa8\xd8\xe0\xe8\xfb\xfc\xfd\xfe", " ●■☐☐•▪☐➢→➔✗✓☒☑", strict=True)),
}
# Word moves the characters of a symbol font into this part of Unicode's private area.
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_EIGHT_BITS = re.compile("[\x20-\xff\uf020-\uf0ff]")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")


def symbol_text(text: str, font: str) -> str:
    """In the font Symbol, "m" shows as µ and "³" as ≥."""
    font = font.lower()
    if re.fullmatch(r"symbol(?: ?mt)?|wingdings(?: \d)?|webdings", font):
        shown = _FONTS.get(font.removesuffix("mt").strip(), {0x20: " "})
        return _EIGHT_BITS.sub(lambda found: shown.get(ord(found[0]) & 0xFF, UNKNOWN), text)
    return _PRIVATE.sub(UNKNOWN, text)


def equation_text(element: Element | None) -> str:
    """On one line, as it would be typed: (a+b)/12."""
    if element is None or element.tag.endswith("Pr"):
        return ""

    def part(tag: str) -> str:
        return equation_text(element.find(tag))

    def sign(path: str, default: str) -> str:
        return default if (stated := setting(element.find(path))) is None else stated

    match element.tag:
        case "t":
            return element.text or ""
        case "f":
            return f"{_grouped(part('num'))}/{_grouped(part('den'))}"
        case "sSup" | "sSub" | "sSubSup":
            return _grouped(part("e")) + _lowered(part("sub")) + _raised(part("sup"))
        case "limLow" | "limUpp":
            return part("e") + (_lowered if element.tag == "limLow" else _raised)(part("lim"))
        case "rad":
            return f"{_raised(part('deg'))}√{_grouped(part('e'))}"
        case "nary":
            return f"{sign('naryPr/chr', '∫')}{_lowered(part('sub'))}{_raised(part('sup'))} {_grouped(part('e'))}"
        case "d":
            inside = sign("dPr/sepChr", "|").join(map(equation_text, element.findall("e")))
            return sign("dPr/begChr", "(") + inside + sign("dPr/endChr", ")")
        case "func":
            return f"{part('fName')} {_grouped(part('e'))}"
        case "m" | "eqArr" | "mr":
            return (", " if element.tag == "mr" else "; ").join(
                filter(None, map(equation_text, element.iterchildren("*")))
            )
    pieces = [(child.tag, text) for child in element.iterchildren("*") if (text := equation_text(child))]
    # A fraction stands apart from its neighbours, or one and a half would read as 11/2.
    return "".join(f" {text} " if tag == "f" and len(pieces) > 1 else text for tag, text in pieces).strip()


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.,]*|\([^()]*\)", text) else f"({text})"


def _raised(text: str) -> str:
    return text.translate(_RAISED) if re.fullmatch(r"[-−+]?[0-9]*", text) else f"^{_grouped(text)}"


def _lowered(text: str) -> str:
    return text and f"_{_grouped(text)}"
