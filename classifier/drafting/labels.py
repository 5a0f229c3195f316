"""Names and key words for a group of units, in the words of the units themselves."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import and_

import numpy as np

from classifier.corpus import Unit
from classifier.drafting.lexicon import OPENING, Lexicon
from classifier.features import heading
from classifier.matrices import Rows, Scores
from classifier.stop_words import is_citation_word
from classifier.words import WORD, words_of

KEY_WORDS = 8
LONGEST_LABEL, LONGEST_PHRASE, LONGEST_ACRONYM = 70, 4, 3
# Phrases are sought in this many of a group's most typical units, and begin and end with one of its most telling words.
UNITS_READ, TELLING_WORDS = 25, 20
# Set by reading drafts: a title makes a better label than a phrase from the running text that fits as well.
PHRASE_WEIGHT, SINGLE_WORD_WEIGHT = 0.6, 0.45
_CLAUSE = re.compile(r"[^.,;:()\[\]\"“”«»\n\d、。，；：（）]+")

# The lexicon's columns of a name's words. Names with the same ones count as one name.
Stems = frozenset[int]


@dataclass(frozen=True)
class Name:
    text: str
    stems: Stems
    score: float


class Namer:
    """A group is given as its rows among `units`, the most typical first."""

    def __init__(self, units: Sequence[Unit], lexicon: Lexicon) -> None:
        self.units, self.lexicon = units, lexicon
        self.wordings = lexicon.wordings(units)
        self.average = self.wordings.mean(axis=0)
        by_stem = lexicon.occurrences.tocsc()
        self._having = cache(lambda stem: _as_bits(by_stem.indices[by_stem.indptr[stem] : by_stem.indptr[stem + 1]]))
        columns = lexicon.columns
        self._stems = cache(lambda text: frozenset(columns[word] for word in words_of(text) if word in columns))

    def key_words(self, rows: Rows) -> list[str]:
        """The words that tell the group from the rest, most telling first."""
        profile = self._profile(rows)
        # In a script without spaces each character counts as a word, and it takes two to mean much.
        words = [(stems, text) for stems, text in self._phrases(rows, profile) if len(text) > 1 and " " not in text]
        languages = {self.units[row].language for row in rows[:UNITS_READ]}
        words = [(stems, text) for stems, text in words if not any(is_citation_word(text, one) for one in languages)]
        ranked = sorted(
            _tally(words).items(), key=lambda entry: -profile[list(entry[0])].mean() * entry[1].total() ** 0.2
        )
        found: dict[Stems, str] = {}
        for stems, spellings in ranked:
            if all(stems.isdisjoint(other) for other in found):
                found[stems] = _usual(spellings).lower()
        return list(found.values())[:KEY_WORDS]

    def leaf_names(self, rows: Rows) -> list[Name]:
        """Best first: the units' headings, their own chapters' titles, and phrases that recur in them."""
        articles = [self.units[row] for row in rows if not self.units[row].whole_code]
        return self._names(rows, [title for unit in articles for title in (unit.heading, *unit.chapters[-1:])])

    def branch_names(self, rows: Rows) -> list[Name]:
        """Best first: the titles of the chapters that the units are in, and phrases that recur in them."""
        articles = [self.units[row] for row in rows if not self.units[row].whole_code]
        return self._names(rows, [title for unit in articles for title in unit.chapters or [unit.heading]])

    def _names(self, rows: Rows, titles: Sequence[str]) -> list[Name]:
        profile, members = self._profile(rows), _as_bits(rows)

        def fit(stems: Stems) -> float:
            """How telling the words are, and how well having them all marks out the group (the F1 measure)."""
            having = reduce(and_, map(self._having, stems))
            marks_out = 2 * (having & members).bit_count() / (having.bit_count() + len(rows))
            return float(profile[list(stems)].sum()) / math.sqrt(len(stems)) + marks_out

        names = []
        short = [(self._stems(title), title) for title in titles if len(title) <= LONGEST_LABEL]
        for stems, spellings in _tally(short).items():
            share = min(spellings.total() / len(rows), 1)
            names.append(Name(_as_label(_usual(spellings)), stems, fit(stems) + math.sqrt(share) / 2))
        for stems, spellings in _tally(self._phrases(rows, profile)).items():
            if spellings.total() >= min(len(rows), UNITS_READ) / 5:
                weight = PHRASE_WEIGHT if len(stems) > 1 else SINGLE_WORD_WEIGHT
                names.append(Name(_as_label(_usual(spellings)), stems, weight * fit(stems)))
        return sorted(names, key=lambda name: (-name.score, name.text))

    def _profile(self, rows: Rows) -> Scores:
        """How much more of each stem the group has than the units in general."""
        own = self.wordings[rows].mean(axis=0)
        excess = (own - self.average).clip(0) if len(rows) < len(self.units) else own
        return excess / max(float(np.linalg.norm(excess)), 1e-9)

    def _phrases(self, rows: Rows, profile: Scores) -> Iterator[tuple[Stems, str]]:
        """Each phrase once for every unit that has it."""
        telling = {stem for stem in np.argsort(-profile, kind="stable")[:TELLING_WORDS].tolist() if profile[stem] > 0}
        for unit in (self.units[row] for row in rows[:UNITS_READ]):
            found: dict[Stems, str] = {}
            for clause in _CLAUSE.findall(f"{heading(unit)}\n{unit.text[: OPENING // 2]}"):
                words = list(WORD.finditer(clause))
                places = [at for at, word in enumerate(words) if not telling.isdisjoint(self._stems(word[0]))]
                for number, first in enumerate(places):
                    for last in places[number : number + LONGEST_PHRASE]:
                        if last - first < LONGEST_PHRASE:
                            stems = frozenset().union(*(self._stems(word[0]) for word in words[first : last + 1]))
                            found.setdefault(stems, " ".join(clause[words[first].start() : words[last].end()].split()))
            yield from found.items()


def distinct_names(choices: Sequence[Sequence[Name]], taken: set[Stems]) -> list[str]:
    """A name for each group, or "" if none is left. Where two want the same, it goes to the one that it fits best."""
    labels = [""] * len(choices)
    wishes = [(name, group) for group, names in enumerate(choices) for name in names]
    for name, group in sorted(wishes, key=lambda wish: -wish[0].score):
        if not labels[group] and name.stems not in taken:
            labels[group] = name.text
            taken.add(name.stems)
    return labels


def _tally(names: Iterable[tuple[Stems, str]]) -> dict[Stems, Counter[str]]:
    spellings: defaultdict[Stems, Counter[str]] = defaultdict(Counter)
    for stems, text in names:
        if stems:
            spellings[stems][text] += 1
    return spellings


def _usual(spellings: Counter[str]) -> str:
    """The commonest, but not in capitals if any is not."""
    return max(spellings, key=lambda text: (not text.isupper(), spellings[text]))


def _as_label(text: str) -> str:
    in_capitals = text.isupper() and len(text) > LONGEST_ACRONYM
    return text.capitalize() if in_capitals else text[0].upper() + text[1:]


def _as_bits(rows: Rows) -> int:
    """A set of rows as one number, which makes the many intersections cheap."""
    return sum(1 << row for row in rows.tolist())
