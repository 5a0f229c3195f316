"""Choosing the code and the article that a citation means. Whatever could be two things stays unresolved."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from legalindex.citations.addresses import act_at, code_enacted_by, country_of
from legalindex.citations.cited import VAGUE, Act
from legalindex.citations.grammar import SAME, THIS, all_grammars
from legalindex.citations.numbers import number_key
from legalindex.citations.regions import region_in
from legalindex.citations.titles import plain, readings, title_words
from legalindex.numerals import ROMAN, roman_value

_REGIONAL = ("legge.regionale", "legge.provinciale", "regolamento.regionale", "decreto.regionale", "statuto")
_DATE_FIRST = re.compile(
    r"(\d\d?(?:er)? \w+ \d{4})\.? ?[-–—] ?(\w+(?: besluit| van de Vlaamse Regering| royal| ministériel)?) ", re.I
)
_BRACKETED = re.compile(r"(.{3,}?) ?\(([^()]{2,80})\)\.?")
_BELGIAN = re.compile(r"(?i)^(?:belgi|flanders|vlaanderen)|decreet|\bvlaamse?\b|\bordonnantie")
_EUROPEAN_SHORT_TITLE = re.compile(
    r"(?i)\((?=[^()]*(?:act|regulation|directive|verordening|richtlijn|regolamento|direttiva)\b)([^()\d]{6,80})\)"
)
_OF_A_BODY = re.compile(r"((?:Regolamento|Statuto)\b[^A-Z]{0,200}) del(?:l['’]|la | )([A-Z][\w ]{2,200})")
_LONGEST_NAME = 600
_LONGEST_RANGE = 200


class Home(NamedTuple):
    """Where a code belongs, which decides between acts that are cited alike."""

    language: str = ""
    country: str = ""
    jurisdiction: str = ""
    region: str = ""
    title: str = ""


class Candidate(NamedTuple):
    code: int
    act: Act
    home: Home


def home_of(key: str, title: str, language: str, jurisdiction: str) -> Home:
    region = ""
    if language == "it":
        stated = re.match(r"(?i)legge (?:regionale|provinciale|della (?:regione|provincia))[^\d(]{0,50}", title)
        region = region_in(jurisdiction) or region_in(key) or region_in(stated[0] if stated else "")
    # Belgium and the Netherlands share a language and titles such as "Grondwet".
    is_belgian = language == "nl" and _BELGIAN.search(f"{jurisdiction} {title[:60]}")
    country = country_of(key) or country_of(f"{jurisdiction.lower()}/") or ("be" if is_belgian else "")
    return Home(language, country, jurisdiction.casefold(), region, title_words(title[:_LONGEST_NAME]))


def names_of(key: str, title: str, aliases: Iterable[str], home: Home) -> set[tuple[str, Act]]:
    """Every key under which a code can be cited, each with what the code says of itself."""
    acts = [act_at(key), Act(identifier=key[:300]), Act(title=code_enacted_by(key))]
    for name in (title, *aliases):
        name = plain(name[:_LONGEST_NAME]).strip()
        acts += _described_by(name, home)
        if (parts := _BRACKETED.fullmatch(name)) and not re.search(r"\d|BES", parts[2]) and home.language != "en":
            short = parts[2].split(", ") if home.language in ("de", "fr", "it") else [parts[2]]
            described = (act for part in (parts[1], *short) for act in _described_by(part, home))
            acts += [Act(title=act.title) for act in described if act.title and not act.number]
    if any(act.kind.startswith("eu.") for act in acts):
        acts += [Act(title=title_words(name)) for name in _EUROPEAN_SHORT_TITLE.findall(title[-300:])]
    if owned := _OF_A_BODY.match(title):
        acts.append(Act(title=title_words(owned[1]), body=title_words(owned[2])))
    # A law that an alias cites by date has the subject that the title gives.
    subject = title_words(title[:_LONGEST_NAME])
    date = next((act.date for act in acts if act.date), "")
    names = set()
    for act in acts:
        act = act._replace(label="", title=act.title.replace("|", ""))
        if act.kind in _REGIONAL:
            act = act._replace(region=act.region or home.region)
        if act.title:
            names.add((title_key(act), Act(title=act.title, date=date, region=act.region, body=act.body)))
        for form in (act, act._replace(number="")):
            names.add((formal_key(form), act._replace(title=act.title or subject)))
    return {(key, act) for key, act in names if key}


def own_name(texts: Iterable[str], language: str) -> str:
    """The short title that an act gives itself in one of these texts, or ""."""
    grammar = all_grammars().get(language)
    if not (grammar and grammar.own_name):
        return ""
    # An amending act also quotes the short titles of others.
    names = {name for text in texts if not grammar.amending.search(text) for name in grammar.own_name[1].findall(text)}
    return names.pop() if len(names) == 1 else ""


def _described_by(name: str, home: Home) -> list[Act]:
    acts = [Act(title=re.sub(r" of (?=\d{4}$)", " ", title_words(name)))]
    if " " not in name and re.search(r"\d", name):
        acts.append(act_at(name))
    # The Belgian gazette puts the date first: "5 APRIL 1995. - Decreet houdende …".
    of = "du" if home.language == "fr" else "van"
    name = _DATE_FIRST.sub(lambda match: f"{match[2]} {of} {match[1].lower()} ", name, count=1)
    grammar = all_grammars().get(home.language)
    # Official journals print titles in capitals.
    for spelling in (name, re.sub(r"\b[A-Z]{5,}\b|\bNO\b", lambda word: word[0].title(), name)):
        read = grammar.read_act(spelling, 0, "") if grammar else None
        if read and read[0].kind not in (THIS, SAME, VAGUE):
            act, end = read
            if formal_key(act) or end >= len(name) - 1:
                acts.append(act)
            if act.title.startswith("constitution of"):
                acts += [Act(title="constitution"), Act(title=re.sub(r" \d{4}$", "", act.title))]
            break
    return acts


def formal_key(act: Act) -> str:
    if act.identifier:
        return f"id {act.identifier}"
    if act.number:
        return f"{act.kind} {act.year} {act.number}" if act.year else ""
    return f"{act.kind} {act.date}" if act.date else ""


def title_key(act: Act) -> str:
    """The first telling word, which a title shares with any longer reading of it."""
    words = act.title.replace("|", "").split()
    fillers = _fillers()
    return next((word for word in words if word not in fillers), words[0] if words else "")[:100]


def act_key(act: Act, citing: Home) -> str:
    """One value for the citations of one act; empty if the words may be no act at all."""
    if act.kind == VAGUE:
        return ""
    name = formal_key(act) or title_words(act.label)
    return f"{name} {act.region or citing.region}".strip() if act.kind in _REGIONAL else name


def choose_code(act: Act, by_form: Sequence[Candidate], by_title: Sequence[Candidate], citing: Home) -> int | None:
    """`by_form` and `by_title` are the codes under the act's two keys."""
    if act.identifier and by_form:
        return _only(by_form, citing)
    if act.identifier.startswith("BWB"):
        # A code with another such id is another act, whatever its title.
        by_title = [each for each in by_title if each.home.country != "nl"]
    if act.kind in _REGIONAL and not act.region:
        act = act._replace(region=citing.region)
    if fitting := [each for each in by_form if _agree(act, each, citing)]:
        if act.title and not act.number:
            # Several laws are signed on one day, so the subject must fit too.
            shared = [_shared_subject(act.title, each.act.title) for each in fitting]
            told = any(_stems(each.act.title) for each in fitting)
            fitting = [each for each, count in zip(fitting, shared, strict=True) if count == max(shared) >= told]
        if fitting:
            return _only(fitting, citing)
    if by_title:
        for reading in readings(act.title):
            if fitting := [each for each in by_title if each.act.title == reading and _agree(act, each, citing)]:
                return _only(fitting, citing)
    return None


def _agree(act: Act, candidate: Candidate, citing: Home) -> bool:
    known, home = candidate.act, candidate.home
    if act.date and known.date and act.date != known.date and not act.number:
        return False
    if act.kind in _REGIONAL and act.region != (known.region or home.region):
        return False
    if known.body not in citing.title:
        return False
    if act.kind.startswith("eu."):
        return True
    # Every country has one, so it is never another jurisdiction's.
    if act.title == "constitution" and not citing.jurisdiction.startswith(home.jurisdiction) and not home.country:
        return False
    return not (citing.country and home.country and citing.country != home.country)


def _only(candidates: Sequence[Candidate], citing: Home) -> int | None:
    for field in ("language", "country", "jurisdiction"):
        own = getattr(citing, field)
        candidates = [each for each in candidates if own and getattr(each.home, field) == own] or candidates
    codes = {each.code for each in candidates}
    return codes.pop() if len(codes) == 1 else None


def _shared_subject(cited: str, known: str) -> int:
    """How many telling words two subjects share. One or two are chance, unless the act's own subject starts so."""
    ours, theirs = _stems(cited), _stems(known)
    shared = set(ours) & set(theirs)
    return len(shared) if len(shared) > 2 or shared & set(theirs[:1]) else 0


def _stems(title: str) -> list[str]:
    return [word[:6] for word in title.replace("|", "").split() if len(word) > 3 and word not in _fillers()]


@cache
def _fillers() -> frozenset[str]:
    return frozenset().union(*(grammar.fillers for grammar in all_grammars().values()))


class Contents:
    """A code's provisions by number, from (id, number, kind) in reading order."""

    def __init__(self, provisions: Iterable[tuple[int, str, str]]) -> None:
        self.articles: list[tuple[int, str]] = []
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        self._annexes: defaultdict[str, list[int]] = defaultdict(list)
        self._numbers: dict[int, str] = {}
        for article, number, kind in provisions:
            self._numbers[article] = number
            if kind == "article":
                self._places[number_key(number)].append(len(self.articles))
                self.articles.append((article, number))
            elif kind in ("annex", "schedule"):
                self._annexes[_arabic(number.split()[-1] if number.strip() else "")].append(article)

    def number_of(self, article: int) -> str | None:
        return self._numbers.get(article)

    def has(self, number: str) -> bool:
        return number_key(number) in self._places

    def article(self, number: str, citing: int | None = None) -> tuple[int, str] | None:
        """Its id, and its number as the code writes it. A number that repeats can only be the `citing` article."""
        found = [self.articles[place] for place in self._places.get(number_key(number), ())[:_LONGEST_RANGE]]
        if len(found) > 1:
            found = [each for each in found if each[0] == citing]
        return found[0] if found else None

    def between(self, first: str, last: str) -> list[tuple[int, str]]:
        """The articles of a range, without its ends."""
        starts, ends = (self._places.get(number_key(number), ()) for number in (first, last))
        if len(starts) != 1 or len(ends) != 1 or ends[0] - starts[0] > _LONGEST_RANGE:
            return []
        return self.articles[starts[0] + 1 : ends[0]]

    def annex(self, division: str) -> int | None:
        word, _, number = division.partition(" ")
        is_annex = word.startswith(("annex", "schedule", "bijlage", "allegat", "anh", "anlage", "anexo"))
        found = self._annexes.get(_arabic(number), ()) if is_annex else ()
        return found[0] if len(found) == 1 else None


def _arabic(number: str) -> str:
    return str(roman_value(number)) if re.fullmatch(ROMAN, number.upper()) else number_key(number)
