"""The words of the texts and topics that a viewer may read, for spelling and for compounds."""

from collections import ChainMap, Counter, defaultdict
from functools import cached_property, lru_cache
from uuid import UUID

from rapidfuzz import process
from rapidfuzz.distance import OSA

from classifier.compounds import SHORTEST_PART, links_of, split_compound
from classifier.words import fold, stems_of, words_of
from legalindex.accounts.models import Viewer
from legalindex.hints import listed
from legalindex.legislation.access import codes_open_to
from legalindex.search.models import SearchedCode
from legalindex.search.terms import term_of
from legalindex.topics.models import Index, Topic

# Shorter words are too often found inside another by chance.
SHORTEST_DISTINCT_PART = 5
MAX_COMPOUNDS = 200


class Vocabulary:
    """The words of one language, each with the number of codes and topics that have it."""

    def __init__(self, language: str, frequencies: Counter[str]) -> None:
        self.language, self.frequencies = language, frequencies
        self.compounds_with = lru_cache(maxsize=1000)(self._compounds_with)

    def spelling_of(self, word: str) -> str:
        """The word itself, or if it is unknown the commonest that differs from it only in accents."""
        plain = fold(word)
        same = [
            each for each in (*self.accented_forms_of(word), plain) if each in self.frequencies and fold(each) == plain
        ]
        return word if word in self.frequencies else min(same, key=self._commonest_first, default=word)

    def accented_forms_of(self, word: str) -> list[str]:
        """The known words with accents that would share a stem with this one if neither had any."""
        return self._accented.get(self._stem(fold(word)), [])

    def knows(self, word: str) -> bool:
        """In any inflection, with or without accents."""
        return bool(self.accented_forms_of(word)) or not self._stems.isdisjoint(map(self._stem, [word, fold(word)]))

    def nearest(self, word: str, max_typos: int) -> tuple[int, int, str] | None:
        """The likeliest correction, after its number of typos and its negated frequency, so that the least is best."""
        plain = fold(word)
        candidates = self._by_initial.get(plain[0], {})
        near = process.extract(plain, candidates, scorer=OSA.distance, score_cutoff=max_typos, limit=None)
        return min(((int(typos), *self._commonest_first(spelling)) for _plain, typos, spelling in near), default=None)

    def parts_of(self, word: str) -> list[str]:
        """The known words that a compound is made of, or none."""
        parts = split_compound(word, self.language, self.frequencies) if links_of(self.language) else []
        return parts if len(parts) > 1 else []

    def _compounds_with(self, word: str) -> list[str]:
        """The known compounds that have this word, in some inflection, as a part."""
        # A stem may differ from the word at its end, as "boom" does from "bomen".
        stem = self._stem(word)
        needle = stem if word.startswith(stem) and len(stem) >= SHORTEST_PART else word
        if not links_of(self.language) or len(needle) < SHORTEST_PART or not word.isalpha():
            return []
        candidates = sorted((each for each in self.frequencies if needle in each), key=self._commonest_first)
        return [each for each in candidates[:MAX_COMPOUNDS] if self._has_part(each, word, needle)]

    def _has_part(self, compound: str, word: str, needle: str) -> bool:
        term = term_of(word, self.language)
        if len(word) >= SHORTEST_DISTINCT_PART:
            # The rest need not occur anywhere as a word of its own.
            at = compound.rfind(needle)
            is_last = at >= SHORTEST_PART and term_of(compound[at:], self.language) == term
            is_first = compound.startswith(word) and len(compound) - len(word) >= SHORTEST_DISTINCT_PART
            if is_last or is_first:
                return True
        parts = split_compound(compound, self.language, ChainMap({word: 1}, self.frequencies))
        return len(parts) > 1 and any(term_of(part, self.language) == term for part in parts)

    def _stem(self, word: str) -> str:
        return stems_of([word], self.language)[0]

    def _commonest_first(self, word: str) -> tuple[int, str]:
        return -self.frequencies[word], word

    @cached_property
    def _stems(self) -> set[str]:
        return set(stems_of(list(self.frequencies), self.language))

    @cached_property
    def _accented(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for word in self.frequencies:
            if not word.isascii() and (plain := fold(word)) != word:
                found[self._stem(plain)].append(word)
        return dict(found)

    @cached_property
    def _by_initial(self) -> dict[str, dict[str, str]]:
        """Each word's folded form, by the word. People seldom mistype a first letter."""
        found = defaultdict[str, dict[str, str]](dict)
        for word in filter(str.isalpha, self.frequencies):
            plain = fold(word)
            found[plain[:1]][word] = plain
        return dict(found)


def vocabularies_of(viewer: Viewer, indexes: list[Index]) -> dict[str, Vocabulary]:
    """By language. `indexes` are those that the viewer may read."""
    stamps = frozenset(codes_open_to(viewer).values_list("pk", "searched__stamp"))
    return _read(stamps, frozenset((index.pk, index.tree_stamp) for index in indexes))


@lru_cache(maxsize=4)
def _read(codes: frozenset[tuple[int, int]], trees: frozenset[tuple[int, UUID]]) -> dict[str, Vocabulary]:
    frequencies = defaultdict[str, Counter[str]](Counter)
    searched = SearchedCode.objects.filter(pk__in=listed([pk for pk, _stamp in codes]))
    for language, words in searched.values_list("code__language", "words").iterator(chunk_size=200):
        frequencies[language].update(words.split())
    topics = Topic.objects.filter(index__in=[pk for pk, _stamp in trees], state=Topic.State.LIVE)
    names = Counter[str]()
    for label, synonyms, labels, note in topics.values_list("label", "synonyms", "labels", "description"):
        names.update(set(words_of(" ".join([label, *synonyms, *labels.values(), note]))))
    # A tree need not state its language, so its words count in each of the library's.
    return {
        language: Vocabulary(language, words + names) for language, words in (frequencies or {"": Counter()}).items()
    }
