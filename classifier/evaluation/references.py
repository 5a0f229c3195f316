"""The 2009 paper's two ways to classify a unit by the units that it cites or is cited by."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase

from classifier.corpus import Shortlist, Topic, Unit
from classifier.evaluation.folds import Shortlister
from classifier.features import LONGEST_TEXT, wording
from classifier.terms import split

Neighbours = Mapping[int, Sequence[int]]

# Shared among a unit's neighbours, so that a much cited definition does not drown in the texts that cite it.
BORROWED_WORDS = 200
PREFIX = "ref"


def neighbours(links: Iterable[tuple[int, int]], direction: str) -> Neighbours:
    """`links` holds the positions of (citing, cited) units. `direction` is incoming, outgoing or both."""
    found = defaultdict(set)
    for citing, cited in links:
        if citing != cited and direction != "incoming":
            found[citing].add(cited)
        if citing != cited and direction != "outgoing":
            found[cited].add(citing)
    return {row: sorted(others) for row, others in found.items()}


def with_neighbours_text(units: Sequence[Unit], near: Neighbours) -> list[Unit]:
    """The prefix keeps a neighbour's word apart from the same word in the unit itself."""
    extended = list(units)
    for row, others in near.items():
        others = others[:BORROWED_WORDS]
        share = BORROWED_WORDS // len(others)
        words = (word for other in others for word in split(wording(units[other])[: 20 * share])[:share])
        extended[row] = _followed_by(units[row], [PREFIX + word for word in words])
    return extended


def in_two_phases(shortlister: Shortlister, near: Neighbours, topics: Sequence[Topic]) -> Shortlister:
    """First guess the topics of undecided neighbours, then classify with the neighbours' topics as extra words."""
    names = {topic.key: _made_up_word(number) for number, topic in enumerate(topics)}
    linked = sorted({other for others in near.values() for other in others})

    def shortlist(units: Sequence[Unit], hidden: Sequence[int]) -> dict[int, Shortlist]:
        filed = {row: sorted(units[row].topics or ()) for row in linked}
        if unknown := [row for row in linked if units[row].topics is None]:
            for row, guess in shortlister(units, unknown).items():
                filed[row] = [suggestion.topic for suggestion in guess.suggestions if suggestion.ticked]
        extended = list(units)
        for row, others in near.items():
            words = [names[key] for other in others for key in filed[other] if key in names]
            extended[row] = _followed_by(units[row], words[:BORROWED_WORDS])
        return shortlister(extended, hidden)

    return shortlist


def _followed_by(unit: Unit, words: Sequence[str]) -> Unit:
    # Only the opening of a long text is read, and the borrowed words must fall within it.
    borrowed = " ".join(words)[: LONGEST_TEXT // 4]
    return replace(unit, text=f"{unit.text[: LONGEST_TEXT - len(borrowed) - 1]}\n{borrowed}")


def _made_up_word(number: int) -> str:
    """Six letters that no law uses and no stemmer shortens."""
    return "q" + "".join(ascii_lowercase[number // 26**place % 26] for place in range(4)) + "q"
