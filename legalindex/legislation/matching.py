"""Which provision of a new edition continues which of an earlier one.

The editions are aligned as sequences. Provisions that are already paired, and have kept their order, are anchors. They
cut both editions into gaps, and what lies in the same gap is paired on less evidence than what has moved.
"""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from legalindex.formats.parsed import Provision
from legalindex.legislation.repeal_notes import is_repeal_note

# Shares of word pairs that two texts have in common: enough within a gap, enough anywhere, and more than chance.
SIMILAR = 0.4
NEARLY_SAME = 0.7
RELATED = 0.15
# What the same heading, gap and chapter add to that share, when rival pairs are ranked. A heading in its old place
# thus counts for more than the same text somewhere else.
HEADING_WEIGHT, GAP_WEIGHT, CHAPTER_WEIGHT = 0.6, 0.35, 0.1
# A word pair or heading that more provisions have tells none of them apart, and would make matching quadratic.
_COMMON = 30
# In a gap with more possible pairs than this, place alone suggests nothing.
_SMALL_GAP = 100
_CANDIDATES = 5


class Matching(NamedTuple):
    """Both map positions in the new edition to positions in the old one."""

    # None for a provision that was settled as new.
    pairs: dict[int, int | None]
    # Pairs that are possible, but too uncertain to carry a filing.
    doubts: dict[int, int]


def match(
    new: Sequence[Provision], old: Sequence[Provision], *, settled: Mapping[int, int | None], same_title: bool = False
) -> Matching:
    alignment = _Alignment(new, old, settled)
    alignment.pair_identical()
    alignment.pair_similar()
    alignment.pair_by_number(same_title=same_title)
    alignment.pair_repeal_notes()
    return Matching(alignment.pairs, alignment.doubts())


def match_by_text(new: Sequence[Provision], old: Sequence[Provision]) -> dict[int, int]:
    """For provisions whose order says nothing, such as those that come back after some editions without them."""
    alignment = _Alignment(new, old, {}, ordered=False)
    alignment.pair_identical()
    alignment.pair_similar()
    return {here: there for here, there in alignment.pairs.items() if there is not None}


@dataclass
class _Item:
    position: int
    provision: Provision
    # Provisions of both editions that lie between the same two anchors have the same value here.
    gap: int = 0

    @cached_property
    def is_note(self) -> bool:
        is_left_empty = self.provision.status == "repealed" and not self.word_pairs
        return is_left_empty or is_repeal_note(self.provision)

    @cached_property
    def heading(self) -> str:
        return " ".join(re.findall(r"\w+", self.provision.heading.casefold()))

    @cached_property
    def chapter(self) -> str:
        """Without its number, which may have shifted too."""
        return " ".join(re.findall(r"\b(?![ivxlc]+\b)[^\W\d]+", "".join(self.provision.path[-1:]).casefold()))

    @cached_property
    def word_pairs(self) -> set[tuple[str, str]]:
        # Chinese, Japanese and Thai have no spaces, so each of their characters counts as a word.
        words = re.findall(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\d]+", self.provision.text.casefold())
        return set(zip(["", *words], words, strict=False))

    def content(self) -> tuple[str, str, str]:
        return self.provision.kind, self.provision.heading, " ".join(self.provision.text.split())


class _Alignment:
    def __init__(
        self,
        new: Sequence[Provision],
        old: Sequence[Provision],
        settled: Mapping[int, int | None],
        *,
        ordered: bool = True,
    ) -> None:
        self.new, self.old, self.ordered = new, old, ordered
        self.pairs = dict(settled)
        # The provisions that are not yet paired, by position.
        taken = set(settled.values())
        self.ours = {at: _Item(at, each) for at, each in enumerate(new) if at not in settled}
        self.theirs = {at: _Item(at, each) for at, each in enumerate(old) if at not in taken}
        self.anchors: list[tuple[int, int]] = []
        # How many of those left, in both editions together, have each heading in each gap.
        self._headings: Counter[tuple[int, str]] = Counter()
        # Pairs that had something for them, but not enough, best first.
        self.uncertain: list[tuple[_Item, _Item]] = []

    def pair_identical(self) -> None:
        """Texts that occur once give the first anchors. Those that repeat are then told apart by their place."""
        self._pair_equal(lambda item: not item.is_note and item.content(), most=1)
        self._find_gaps()
        self._pair_equal(lambda item: not item.is_note and (item.gap, item.content()))
        self._pair_equal(lambda item: not item.is_note and (item.provision.path, item.content()))
        self._pair_equal(lambda item: not item.is_note and (item.gap, item.provision.number, item.content()))

    def pair_similar(self) -> None:
        """It goes round again while it finds pairs, since each new anchor narrows the gaps."""
        for _round in range(3):
            self._find_gaps()
            paired, self.uncertain = len(self.pairs), []
            ranked = sorted(self._scored_pairs(), key=lambda scored: scored[0])
            for _rank, is_sure, ours, theirs in ranked:
                if ours.position in self.ours and theirs.position in self.theirs:
                    if is_sure:
                        self._pair(ours, theirs)
                    else:
                        self.uncertain.append((ours, theirs))
            if len(self.pairs) == paired:
                break
        if self.ordered:
            self._find_gaps()
            # A heading that repeats within a gap.
            self._pair_equal(lambda it: it.heading and not it.is_note and (it.gap, it.chapter, it.heading))

    def pair_by_number(self, *, same_title: bool) -> None:
        """A number or an id is evidence only in an edition in which none has shifted."""
        self._find_gaps()
        self._pair_equal(lambda item: item.provision.kind != "article" and not item.provision.number, most=1)
        same_outline = same_title and [each.number for each in self.new] == [each.number for each in self.old]
        if not self.anchors and not same_outline and max(len(self.new), len(self.old)) > 1:
            # With nothing in common, this may be another act altogether.
            return
        shifted_numbers = self._shifted_kinds("number")
        # Ids that hold while numbers shift are the publisher's permanent ones.
        permanent = shifted_numbers - self._shifted_kinds("key")
        self._pair_equal(lambda item: item.provision.kind in permanent and not item.is_note and item.provision.key)
        # Neighbours that were all rewritten may have changed places, so first pair those that have something in common.
        for needs_likeness in (True, False):
            for ours, theirs in self._gaps():
                if ours[0].gap == len(self.anchors) and len(ours) != len(theirs):
                    # No later anchor shows whether the numbers have shifted here.
                    continue
                namesakes = _namesakes(ours, theirs)
                for one, other in namesakes:
                    may_rest_on_number = not needs_likeness and len(namesakes) == 1 and not _headings_differ(one, other)
                    fits = may_rest_on_number or _have_something_in_common(one, other)
                    if fits and one.provision.kind not in shifted_numbers and not _subjects_differ(one, other):
                        self._pair(one, other)
            self._find_gaps()

    def pair_repeal_notes(self) -> None:
        """A note takes the place of the article that it is about, or of the same note in the edition before."""
        self._find_gaps()
        self._pair_equal(lambda item: item.is_note and (item.gap, item.content()))
        self._find_gaps()
        shifted = self._shifted_kinds("number")
        for ours, theirs in self._gaps():
            headed = {each.heading: each for each in theirs if each.heading}
            numbered = {each.provision.number: each for each in theirs if each.provision.kind not in shifted}
            for at, note in enumerate(ours):
                in_its_place = theirs[at] if len(ours) == len(theirs) else None
                other = headed.get(note.heading) or numbered.get(note.provision.number) or in_its_place
                is_free = other and other.position in self.theirs and other.provision.kind == note.provision.kind
                if note.is_note and other and is_free:
                    self._pair(note, other)

    def doubts(self) -> dict[int, int]:
        self._find_gaps()
        possible = list(self.uncertain)
        for gap in self._gaps():
            ours, theirs = ([item for item in side if not item.is_note] for side in gap)
            if len(ours) == len(theirs) and len(ours) ** 2 <= _SMALL_GAP:
                possible += [pair for pair in zip(ours, theirs, strict=True) if not _headings_differ(*pair)]
            possible += _namesakes(ours, theirs)
            if len(ours) * len(theirs) <= _SMALL_GAP:
                others = [pair for pair in product(ours, theirs) if not _headings_differ(*pair)]
                possible += sorted(others, key=lambda pair: -_likeness(*pair))
        doubts: dict[int, int] = {}
        free = set(self.theirs)
        for one, other in possible:
            waiting = one.position in self.ours and one.position not in doubts and other.position in free
            if waiting and one.provision.kind == other.provision.kind:
                doubts[one.position] = other.position
                free.remove(other.position)
        return dict(sorted(doubts.items()))

    def _pair(self, ours: _Item, theirs: _Item) -> None:
        self.pairs[ours.position] = theirs.position
        del self.ours[ours.position], self.theirs[theirs.position]

    def _pair_equal(self, feature: Callable[[_Item], Hashable], *, most: float = math.inf) -> None:
        """Those with the same feature pair off in order, if both editions have as many. An empty one pairs nothing."""
        groups: defaultdict[Hashable, tuple[list[_Item], list[_Item]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate((self.ours, self.theirs) if self.ours and self.theirs else ()):
            for item in items.values():
                if value := feature(item):
                    groups[item.provision.kind, value][side].append(item)
        for ours, theirs in groups.values():
            if len(ours) == len(theirs) <= most:
                for pair in zip(ours, theirs, strict=True):
                    self._pair(*pair)

    def _find_gaps(self) -> None:
        if not self.ordered:
            for item in self.theirs.values():
                item.gap = -1
            return
        self.anchors = _longest_in_order(sorted((a, b) for a, b in self.pairs.items() if b is not None))
        for side, items in enumerate((self.ours, self.theirs)):
            bounds = [anchor[side] for anchor in self.anchors]
            for item in items.values():
                item.gap = bisect_left(bounds, item.position)

    def _shifted_kinds(self, name: str) -> set[str]:
        """The kinds of provision of which an anchor has another "number" or "key" than before."""
        kept = ((self.new[here], self.old[there]) for here, there in self.anchors)
        return {ours.kind for ours, theirs in kept if getattr(ours, name) != getattr(theirs, name)}

    def _gaps(self) -> list[tuple[list[_Item], list[_Item]]]:
        """What is left of both editions, in each gap in which both have something left."""
        gaps: defaultdict[int, tuple[list[_Item], list[_Item]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate((self.ours, self.theirs)):
            for item in items.values():
                gaps[item.gap][side].append(item)
        return [gap for gap in gaps.values() if all(gap)]

    def _scored_pairs(self) -> Iterator[tuple[tuple[float, int], bool, _Item, _Item]]:
        """Pairs that share a heading or much text, each with its rank and whether that is evidence enough."""
        for ours, theirs in self._candidates():
            likeness, same_gap = _likeness(ours, theirs), ours.gap == theirs.gap
            same_heading = ours.heading == theirs.heading != ""
            if ours.provision.kind != theirs.provision.kind or not (same_heading or likeness >= SIMILAR):
                continue
            if same_heading and same_gap:
                is_sure = likeness >= RELATED or self._is_alone(ours, theirs)
            elif same_heading:
                # It has moved, unless another article with its heading stands in its old place.
                is_sure = likeness >= (1 if self._headings[theirs.gap, theirs.heading] > 1 else SIMILAR)
            elif _subjects_differ(ours, theirs):
                is_sure = False
            elif _headings_differ(ours, theirs):
                is_sure = likeness >= (NEARLY_SAME if same_gap else 1)
            else:
                is_sure = same_gap or likeness >= NEARLY_SAME
            score = likeness + HEADING_WEIGHT * same_heading + GAP_WEIGHT * same_gap
            score += CHAPTER_WEIGHT * (ours.chapter == theirs.chapter)
            yield (-score, self._displacement(ours, theirs)), is_sure, ours, theirs

    def _candidates(self) -> Iterator[tuple[_Item, _Item]]:
        ours, theirs = ([item for item in side.values() if not item.is_note] for side in (self.ours, self.theirs))
        if not (ours and theirs):
            return
        self._headings = Counter((item.gap, item.heading) for item in (*ours, *theirs))
        holders: defaultdict[Hashable, list[int]] = defaultdict(list)
        for item in theirs:
            for feature in (*item.word_pairs, *self._places(item)):
                holders[feature].append(item.position)

        def having(feature: Hashable) -> Sequence[int]:
            return found if len(found := holders.get(feature, ())) <= _COMMON else ()

        for item in ours:
            shared = Counter(at for word_pair in item.word_pairs for at in having(word_pair))
            closest = sorted(shared, key=lambda at: (-shared[at], at))[:_CANDIDATES]
            placed = (at for place in self._places(item) for at in having(place))
            yield from ((item, self.theirs[at]) for at in sorted({*closest, *placed}))

    def _places(self, item: _Item) -> list[Hashable]:
        """Where else than by its words a provision is looked for."""
        by_heading = [item.heading, (item.gap, item.heading)] if item.heading else []
        return [item.gap, (item.gap, item.provision.kind, item.provision.number), *by_heading]

    def _is_alone(self, ours: _Item, theirs: _Item) -> bool:
        """Whether these two are the only ones with their heading in their gap, and in the same part of the act."""
        nearby = ours.chapter == theirs.chapter or self._displacement(ours, theirs) <= 2
        return nearby and self._headings[ours.gap, ours.heading] == 2

    def _displacement(self, ours: _Item, theirs: _Item) -> int:
        """How many places it lies from where the anchor before it would put it."""
        here, there = self.anchors[ours.gap - 1] if ours.gap else (0, 0)
        return abs((ours.position - here) - (theirs.position - there))


def _likeness(one: _Item, other: _Item) -> float:
    return len(one.word_pairs & other.word_pairs) / math.sqrt(len(one.word_pairs) * len(other.word_pairs) or 1)


def _have_something_in_common(one: _Item, other: _Item) -> bool:
    return _likeness(one, other) >= RELATED or bool(one.heading and other.heading and not _headings_differ(one, other))


def _headings_differ(one: _Item, other: _Item) -> bool:
    """Whether they share no more than half their words, and neither is a part of the other or is empty."""
    ours, theirs = set(one.heading.split()), set(other.heading.split())
    shared = len(ours & theirs)
    return shared < min(len(ours), len(theirs)) and shared * 2 <= max(len(ours), len(theirs))


def _subjects_differ(one: _Item, other: _Item) -> bool:
    """Each has a word, in both heading and text, that the other lacks: one formula for landfills and for ferries."""

    def has_its_own(item: _Item, rival: _Item) -> bool:
        # By their first letters, since a heading often has the plural.
        heading = {word[:4] for word in item.heading.split() if len(word) > 3}
        own, others = ({word[:4] for _before, word in each.word_pairs} for each in (item, rival))
        return bool((heading & own) - others - {word[:4] for word in rival.heading.split()})

    return has_its_own(one, other) and has_its_own(other, one)


def _namesakes(ours: Sequence[_Item], theirs: Sequence[_Item]) -> list[tuple[_Item, _Item]]:
    """Pairs with the same number. A number that is used again after a repeal belongs to a new article."""
    numbered = defaultdict(list)
    for item in reversed(theirs):
        if not item.is_note:
            numbered[item.provision.kind, item.provision.number].append(item)
    same = ((item, numbered[item.provision.kind, item.provision.number]) for item in ours if not item.is_note)
    return [(item, others.pop()) for item, others in same if others]


def _longest_in_order(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest run of these sorted pairs whose second members rise too, by patience sorting."""
    ends: list[int] = []
    lengths = []
    for _here, there in pairs:
        lengths.append(length := bisect_left(ends, there))
        ends[length : length + 1] = [there]
    run: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(run) - 1:
            run.append(pair)
    return run[::-1]
