"""A passage as a list shows it, with the text around it that opens in place."""

from dataclasses import dataclass

from django.utils.safestring import SafeString

from legalindex.search.passages import Passage
from legalindex.web.reader.wording import draw_wording, highlight

# Characters on each side of the passage. The rest of a long annex is left to its own page.
REACH = 3000


@dataclass(frozen=True)
class DrawnPassage:
    """For `reader/_passage.html`."""

    excerpt: SafeString
    # Empty if the excerpt is the whole text.
    around: str = ""
    is_cut: bool = False


def draw_passage(text: str, passage: Passage) -> DrawnPassage:
    excerpt = highlight(passage.text, passage.marks)
    if passage.end - passage.start == len(text):
        return DrawnPassage(excerpt)
    start = text.rfind("\n", 0, max(passage.start - REACH, 0)) + 1
    start = start if passage.start - start <= 2 * REACH else passage.start
    end = text.find("\n", passage.end + REACH, passage.end + 2 * REACH)
    shown = text[start : end if end >= 0 else passage.end + 2 * REACH]
    marks = [(left - start, right - start) for left, right in passage.all_marks if left >= start]
    return DrawnPassage(excerpt, draw_wording(shown, marks=marks), is_cut=len(shown) < len(text))
