"""Which provision of a new edition continues which of an earlier one. Ids and numbers shift, so the text decides."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from legalindex.formats.parsed import Provision

# The share of word pairs that two texts must have in common to be one article under another number.
SIMILAR = 0.4
# A pair of words that more articles than this have tells none of them apart, and would make matching quadratic.
_COMMON = 30
_REPEAL_MARK = re.compile(
    r"[\W\d]*(?:(?:this )?(?:article|section|articolo|comma|artikel) )?"
    r"(?:repealed|revoked|deleted|omitted|vervallen|ingetrokken|opgeheven|abrogat[oa]|soppress[oa]|abrogée?|supprimé"
    r"|aufgehoben|weggefallen)(?:\W*| (?:by|per|on|door|bij|da(?:l|ll[ao]?)?|par|durch)\b.{0,250})",
    re.I | re.S,
)


def is_repeal_mark(provision: Provision) -> bool:
    """Whether all that it says is something like "[Repealed]" or "Vervallen per 01-01-2020"."""
    return len(provision.text) < 300 and bool(_REPEAL_MARK.fullmatch(provision.text.strip() or provision.heading))


def match(
    new: Sequence[Provision], old: Sequence[Provision], *, settled: dict[int, int | None], by_number: bool = True
) -> dict[int, int | None]:
    """Positions in `new` with their positions in `old`, the `settled` ones included.

    `by_number` also pairs what is left under the same id or number, however different the text.
    """
    pairs = dict(settled)

    def waiting() -> tuple[list[int], list[int]]:
        taken = set(pairs.values())
        return [at for at in range(len(new)) if at not in pairs], [at for at in range(len(old)) if at not in taken]

    def pair_by(feature: Callable[[Provision], Hashable]) -> None:
        """Those with equal features pair off in reading order; an empty feature pairs with nothing."""
        lacking, free = waiting()
        offered = defaultdict(list)
        for at in reversed(free if lacking else []):
            offered[feature(old[at])].append(at)
        for at in lacking if free else []:
            if (value := feature(new[at])) and offered.get(value):
                pairs[at] = offered[value].pop()

    pair_by(lambda p: (p.key, p.number, p.heading, p.text))
    pair_by(lambda p: (text := _own_text(p)) and (p.kind, p.heading, text))
    pair_by(lambda p: (text := _own_text(p)) and (p.kind, text))
    used_new, used_old = set(), set()
    for _, here, there in sorted(_similar(new, old, *waiting()), key=lambda found: -found[0]):
        if here not in used_new and there not in used_old:
            pairs[here] = there
            used_new.add(here)
            used_old.add(there)
    if by_number:
        pair_by(lambda p: (p.key, p.number))
        # Some publishers' ids count positions and others' are permanent; the pairs so far show which.
        found = [(new[here], old[there]) for here, there in pairs.items() if there is not None]
        keys_hold = sum((a.key == b.key) - (a.number == b.number) for a, b in found) >= 0
        features: list[Callable[[Provision], Hashable]] = [lambda p: p.key, lambda p: p.number and (p.kind, p.number)]
        for feature in features if keys_hold else reversed(features):
            pair_by(feature)
    return pairs


def _own_text(provision: Provision) -> str:
    return "" if is_repeal_mark(provision) else " ".join(provision.text.split())


def _word_pairs(provision: Provision) -> set[tuple[str, str]]:
    words = re.findall(r"[^\W\d]+", f"{provision.heading} {_own_text(provision)}".casefold())
    return set() if is_repeal_mark(provision) else set(zip(["", *words], words, strict=False))


def _similar(
    new: Sequence[Provision], old: Sequence[Provision], lacking: list[int], free: list[int]
) -> list[tuple[float, int, int]]:
    theirs = {at: _word_pairs(old[at]) for at in (free if lacking else [])}
    holders = defaultdict(list)
    for at, word_pairs in theirs.items():
        for word_pair in word_pairs:
            holders[word_pair].append(at)
    namesakes = {(old[at].kind, old[at].number): at for at in theirs}
    found = []
    for here in lacking if free else []:
        provision, ours = new[here], _word_pairs(new[here])
        shared = Counter(at for pair in ours if len(holders.get(pair, ())) <= _COMMON for at in holders.get(pair, ()))
        candidates = set(sorted(shared, key=lambda at: (-shared[at], at))[:5])
        for there in sorted(candidates | {namesakes.get((provision.kind, provision.number), -1)} - {-1}):
            other = old[there]
            score = len(ours & theirs[there]) / math.sqrt(len(ours) * len(theirs[there]) or 1)
            score += 0.1 * (provision.number == other.number) + 0.15 * (provision.heading == other.heading != "")
            if score >= SIMILAR and provision.kind == other.kind:
                found.append((score, here, there))
    return found
