"""What to look for in a text, to find the passage that is about a query or a topic."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from legalindex.accounts.models import Viewer
from legalindex.indexing.filing.texts import text_of
from legalindex.indexing.models import Unit
from legalindex.legislation.access import codes_open_to
from legalindex.search.concepts import Query
from legalindex.search.matrix import Library, library_of
from legalindex.search.names import names_of
from legalindex.search.passages import Clue, Passage, Subject, passage_of
from legalindex.search.scoring import Text, typical_terms
from legalindex.search.terms import telling_terms
from legalindex.search.topics import LikelyTopic
from legalindex.topics.models import Topic

# Beside 1 for a typed word or a word of a topic's name. Each is also weighed by its rarity.
NOTE_WEIGHT, LIKELY_TOPIC_WEIGHT = 0.35, 0.3
# What all the words that a subject's texts share count for together, beside 1 for the weightiest of those above.
SHARED_BY_MATCHES, SHARED_BY_FILED = 0.5, 1.5
# A word of a scope note is highlighted only if its idf is at least this: about one article in twenty.
RARE_IDF = 3.0
FEWEST_TO_LEARN_FROM = 4
LEARNED_CHARACTERS = 2000


def subject_of_query(
    library: Library, query: Query, topics: Sequence[LikelyTopic], feedback: Mapping[str, float]
) -> Subject:
    clues = []
    for language in library.totals.keys() & query.concepts.keys():
        for concept in query.concepts[language]:
            forms = tuple(concept.forms())
            clues.append(Clue(forms, max(library.term_idf(term, language) for term in concept.phrase or forms[-1])))
        for likely in topics[:1]:
            for term in _name_terms(likely.topic, language):
                idf = library.term_idf(term, language)
                clues.append(Clue(((term,),), LIKELY_TOPIC_WEIGHT * idf, highlighted=idf >= RARE_IDF))
    return Subject([*clues, *_typical_clues(feedback, SHARED_BY_MATCHES, clues)])


def passages_under(viewer: Viewer, filed: Mapping[Unit, Collection[Topic]]) -> dict[int, Passage]:
    """By unit id, the passage of each article or paragraph that is about the topics given with it.

    A topic is known by its names, its scope note, and the words that its units among these share.
    """
    texts = {unit: text_of(unit) for unit in filed if unit.placement}
    if not texts:
        return {}
    library = library_of(codes_open_to(viewer))
    groups = defaultdict[tuple[Topic, str], list[str]](list)
    for unit, text in texts.items():
        for topic in filed[unit]:
            groups[topic, unit.code.language].append(text)
    clues = {group: _topic_clues(library, *group, examples) for group, examples in groups.items()}
    found = {}
    for unit, text in texts.items():
        language = unit.code.language
        subject = Subject(clue for topic in filed[unit] for clue in clues[topic, language])
        found[unit.pk] = passage_of(text, subject, language)
    return found


def _topic_clues(library: Library, topic: Topic, language: str, examples: list[str]) -> list[Clue]:
    named = _name_terms(topic, language)
    clues = [Clue(((term,),), library.term_idf(term, language)) for term in named]
    for term in set(telling_terms(topic.description, language)) - named:
        idf = library.term_idf(term, language)
        clues.append(Clue(((term,),), NOTE_WEIGHT * idf, highlighted=idf >= RARE_IDF))
    if len(examples) < FEWEST_TO_LEARN_FROM:
        return clues
    texts = [Text(language, telling_terms(text[:LEARNED_CHARACTERS], language)) for text in examples]
    return clues + _typical_clues(typical_terms(library, texts, [1.0] * len(texts)), SHARED_BY_FILED, clues)


def _typical_clues(terms: Mapping[str, float], share: float, beside: list[Clue]) -> list[Clue]:
    scale = share * max((clue.weight for clue in beside), default=1) / (sum(terms.values()) or 1)
    return [Clue(((term,),), scale * weight, highlighted=False) for term, weight in terms.items()]


def _name_terms(topic: Topic, language: str) -> set[str]:
    return set(telling_terms(" ".join(names_of(topic)), language))
