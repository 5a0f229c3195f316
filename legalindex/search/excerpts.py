"""The passage of a wording that shows why it was found."""

from dataclasses import dataclass

from legalindex.search.terms import WORD, Phrase, terms_of, words_of

LENGTH = 280
LEAD = 60
# How far to read on for a better passage, once one has been found.
PATIENCE = 5000


@dataclass(frozen=True)
class Excerpt:
    text: str
    # The start and end of each match within `text`.
    marks: list[tuple[int, int]]


def excerpt_of(text: str, phrases: list[Phrase], language: str, length: int = LENGTH) -> Excerpt:
    matches = _matches(text, [terms_of(phrase, language) for phrase in phrases], language)
    start = 0
    if matches and len(text) > length:
        # The passage with the most different phrases; of equals, the first.
        best = max(
            range(len(matches)),
            key=lambda at: len({m[2] for m in matches[at : at + 20] if m[1] <= matches[at][0] + length - LEAD}),
        )
        if (first := matches[best][0]) > LEAD:
            start = max(text.rfind("\n", first - LEAD, first), text.find(" ", first - LEAD, first)) + 1 or first
    end = start + length
    if end < len(text):
        end = max(text.rfind(" ", start, end), end - LEAD)
    opening = "… " if start else ""
    shift = len(opening) - start
    marks = [(left + shift, min(right, end) + shift) for left, right, _ in matches if start <= left < end]
    return Excerpt(opening + text[start:end].replace("\n", " ") + (" …" if end < len(text) else ""), marks)


def _matches(text: str, phrases: list[Phrase], language: str) -> list[tuple[int, int, Phrase]]:
    endings = {phrase[-1] for phrase in phrases}
    matches: list[tuple[int, int, Phrase]] = []
    terms: list[str] = []
    starts: list[int] = []
    for word in WORD.finditer(text):
        if matches and word.start() > matches[0][0] + PATIENCE:
            break
        for term in terms_of(words_of(word[0]), language):
            terms.append(term)
            starts.append(word.start())
            if term in endings:
                here = [phrase for phrase in phrases if tuple(terms[-len(phrase) :]) == phrase]
                matches += [(starts[-len(phrase)], word.end(), phrase) for phrase in here]
    return sorted(matches)
