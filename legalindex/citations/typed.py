"""Citations as people type them into a search box: any letter case, and no "of the"."""

import re

from legalindex.citations.addresses import citation_at
from legalindex.citations.cited import Act, Citation
from legalindex.citations.find import find_references
from legalindex.citations.grammar import all_grammars, always
from legalindex.citations.phrases import Phrase
from legalindex.citations.titles import plain, title_words

_LONGEST = 400


def read_typed(typed: str) -> list[tuple[str, Citation]]:
    """What the whole text may cite, with the language that reads it so; the most exact readings come first."""
    text = " ".join(plain(typed[:_LONGEST]).split()).strip('"“” ')
    if not text:
        return []
    meanings = []
    if " " not in text and re.search(r"\d", text):
        meanings.append(("", citation_at(text, 0, len(text))))
    for language, grammar in all_grammars().items():
        for spelling in dict.fromkeys([text, _in_drafters_case(text)]):
            found = find_references(spelling, language=language)
            if found and found[0].act and found[0].start == 0 and found[-1].end >= len(spelling.rstrip(". ")):
                meanings.append((language, found[0]))
            elif (read := grammar.read_act(spelling, 0, "")) and read[1] == len(spelling) and read[0].label:
                # Running text has "c.p.p." only after an article.
                meanings.append((language, Citation(0, len(text), read[0])))
            meanings += [(language, citation) for citation in _beside_a_name(spelling, language)]
    return [*meanings, ("", Citation(0, len(text), Act(title=title_words(text))))]


def _in_drafters_case(text: str) -> str:
    return re.sub(r"\b(?:eu|ue|ec|ce|eg|eec|cee|eeg|bw)\b", lambda word: word[0].upper(), text.lower())


def _beside_a_name(text: str, language: str) -> list[Citation]:
    """An article, with whatever stands before or after it taken as the act's name."""
    grammar = all_grammars()[language]
    for start in (word.start() for word in re.finditer(r"\S+", text)):
        phrase = Phrase(grammar, text, start)
        if not (phrase.read_units() and phrase.citations[0].article[:1].isalnum()):
            continue
        after = always(grammar.joint, text, phrase.end).end()
        if start and text[after:].strip(". "):
            continue
        name = (text[:start] or text[after:]).strip(", ")
        acts = [Act(title=title_words(name)), Act(identifier=name)]
        acts += [read[0] for form in (name, name.title()) if (read := grammar.read_act(form, 0, ""))]
        cited = phrase.citations[0]
        pairs = [(act, cited.article) for act in acts]
        if grammar.split_number:
            pairs = [grammar.split_number(act, number) for act, number in pairs]
        return [Citation(0, len(text), act, number, cited.paragraph) for act, number in pairs]
    return []
