"""The paragraphs and points of a wording, each with the address that links use for it."""

import re
from dataclasses import dataclass

from legalindex.citations.paragraphs import paragraph_labels

_INSERTED = r"(?:[- ]?(?:bis|ter|quater|[a-z]{3,12}ies)|[A-Za-z]{1,2})?"
_MARKER = re.compile(
    rf"""(?:
        (?P<section>§\s?\d{{1,3}}{_INSERTED}\.?)
      | (?P<degree>\d{{1,3}}[°º]{_INSERTED}[.)]?)
      | (?P<bracket>\(?\d{{1,3}}{_INSERTED}\))
      | (?P<number>\d{{1,3}}{_INSERTED}\.|\d{{1,3}}[a-z]?(?=\s+[^\sa-z\d|]))
      | (?P<letter>\(?(?:[ivx]{{1,6}}|[a-z]{{1,2}})(?:-[a-z]{{3,12}})?\)|(?:[ivx]{{1,6}}|(?P<twice>[a-z])(?P=twice)?)\.)
      | (?P<capital>\([A-Z]{{1,2}}\))
      | (?P<dash>[-–—•])
    )(?:\s+|$)""",
    re.VERBOSE,
)
_ROMAN = re.compile("[ivx]+")


@dataclass(slots=True)
class Paragraph:
    """One line of a wording. Its marker, such as "(a)", runs from `start` to `body`."""

    start: int
    body: int
    end: int
    # 0 for a paragraph, 1 for a point in it, and so on.
    depth: int
    # Such as "2" or "2-a"; empty for a line that only continues another.
    address: str


def paragraphs_of(text: str) -> list[Paragraph]:
    """Paragraphs are labelled as references cite them, and points nest by the kinds of their markers."""
    found: list[Paragraph] = []
    # The kind of marker and the label of each list that is open, outermost first.
    levels: list[tuple[str, str]] = []
    taken: set[str] = set()
    end = -1
    for line, label in zip(text.split("\n"), paragraph_labels(text), strict=True):
        start, end = end + 1 + len(line) - len(line.lstrip()), end + 1 + len(line)
        if start == end:
            continue
        marker = _MARKER.match(text, start, end)
        depth = 0
        if label:
            levels = [("", label)]
        elif marker:
            label = label_of(marker[0])
            kind = _kind(marker, label, levels)
            depth = next((at for at, level in enumerate(levels) if level[0] == kind), len(levels))
            levels[depth:] = [(kind, label)]
        address = "-".join(level[1] for level in levels if level[1]) if label else ""
        found.append(
            Paragraph(start, marker.end() if marker else start, end, depth, "" if address in taken else address)
        )
        taken.add(address)
    return found


def label_of(marker: str) -> str:
    """Gives "2bis" for "2-bis." and "a" for "(a)"."""
    return re.sub("[^0-9a-z]", "", marker.lower())


def within(paragraphs: list[Paragraph], address: str) -> list[Paragraph]:
    """The paragraph at an address with its points, or else the nearest one around it that exists."""
    places = {paragraph.address: at for at, paragraph in enumerate(paragraphs)}
    while address and address not in places:
        address = address.rpartition("-")[0]
    if not address:
        return []
    first = last = places[address]
    for paragraph in paragraphs[first + 1 :]:
        if paragraph.address and paragraph.depth <= paragraphs[first].depth:
            break
        last += 1
    return paragraphs[first : last + 1]


def deepest(paragraphs: list[Paragraph], paragraph: str, below: str) -> str:
    """The address of the point cited as `below` in a paragraph, or of the nearest one around it that exists."""
    addresses = [each.address for each in paragraphs if each.address]
    first = below.partition("-")[0]
    if not paragraph and first not in addresses:
        # "Point (b) of article 5" names no paragraph, which is clear enough where only one has such a point.
        holders = [address.partition("-")[0] for address in addresses if address.partition("-")[2] == first]
        paragraph = holders[0] if len(holders) == 1 else ""
    found = within(paragraphs, "-".join(filter(None, [paragraph, below])))
    return found[0].address if found else ""


def _kind(marker: re.Match[str], label: str, levels: list[tuple[str, str]]) -> str:
    if marker.lastgroup == "letter" and _ROMAN.fullmatch(label):
        # "(i)" is a letter only straight after "(h)".
        before = chr(ord(label[0]) - 1) * len(label)
        return "letter" if ("letter", before) in levels else "roman"
    return marker.lastgroup or ""
