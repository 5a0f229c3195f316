"""What a ruling of Italy's Constitutional Court decides, on which provisions, and against which."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from legalindex.citations.cited import UNNAMED, VAGUE, Act, Citation
from legalindex.citations.find import find_references
from legalindex.citations.flowing import Flowing
from legalindex.citations.numbers import LATIN
from legalindex.citations.regions import REGION, region_in


@dataclass(frozen=True, slots=True)
class CitedProvision:
    """An act, or an article or a paragraph of it, as characters `start` to `end` cite it. Unknown parts are empty."""

    # Such as "legge regionale", "decreto legislativo", "costituzione", "statuto" or "codice civile".
    source_type: str
    number: str
    year: str
    region: str
    article: str
    paragraph: str
    date: str
    start: int
    end: int
    # What `resolve` and `addresses` take.
    act: Act
    # A whole act that only converted, amended or repealed what is ruled on. The Court lists it among the objects.
    incidental: bool = False
    # The lettered points that are cited, such as ("e", "s").
    letters: tuple[str, ...] = ()


@dataclass(slots=True)
class Decision:
    # A key of TYPES, or OTHER.
    type: str
    start: int
    end: int
    objects: list[CitedProvision] = field(default_factory=list)
    parameters: list[CitedProvision] = field(default_factory=list)


@dataclass(slots=True)
class Ruling:
    """All offsets count characters of the text that was given. The ruling itself is `start` to `end`."""

    start: int
    end: int
    decisions: list[Decision]
    # Empty, or why an expert should look: NO_RULING, NO_DECISION or INCOMPLETE.
    problem: str = ""


NO_RULING, NO_DECISION, INCOMPLETE = "no_ruling", "no_decision", "incomplete"
OTHER = "other"
# The first of these that a decision's words show is its type.
TYPES = {
    "unconstitutional": r"\bill?egittimit[àa]'? costituzionale|costituzionalmente illegittim|incostituzional",
    "manifestly_unfounded": r"manifesta(?:mente)? (?:infondat|non fondat)",
    "unfounded": r"non (?:è |sono )?fondat|infondat",
    "manifestly_inadmissible": r"manifesta(?:mente)? inammissibil",
    "inadmissible": r"inammissibil|improcedibil",
    "moot": r"cessa(?:ta|zione)(?: \w+){0,3} materia del contendere",
    "extinguished": r"estint[oi]|estinzione",
    "returned": r"restituzione degli atti",
    "conflict": r"\bspetta|\bannulla\b",
    "admissible": r"\bammissibil",
}
_TYPE = re.compile("|".join(f"(?P<{name}>{words})" for name, words in TYPES.items()), re.I)
_NEED_NO_OBJECT = ("extinguished", "returned", "conflict", "admissible", "inadmissible", "moot", OTHER)

_OPENING = re.compile(r"per\s+questi\s+motivi|\bP\.\s?Q\.\s?M\b", re.I)
_CLOSING = re.compile(r"cos[ìíi]'?\s+deciso", re.I)
# Only a whole judgment has these, and none of it but the ruling may be published.
_REASONS = re.compile(
    r"(?:ritenuto|considerato)\s+(?:in\s+(?:fatto|diritto)|che)|ha\s+pronunciato\s+la\s+seguente", re.I
)
_VERB = re.compile(
    r"(?:\b\w{1,2}[).] ?(?:[-–] )?)?\b(?:dichiara|(?:ordina|dispone)(?= la | che l| il )|annulla(?=,| per| di| l)"
    r"|riserva(?:ta|ndo)?(?= a | ad | ogni| la dec))\b",
    re.I,
)
_CUE = re.compile(
    r"(?P<object>legittimit[àa]'? costituzionale|\bquestion[ei] (?:relativ|concernent|riguardant)"
    r"|limitatamente all|quanto a[gl])"
    r"|(?P<parameter>riferimento|violazione|contrasto|parametr[oi]|relazione (?=a))"
    r"|(?P<procedure>(?:\bai sensi|in applicazione|a norma) d\w{2,4}[' ]{1,2}$|\bvist[oi] (?:l'|gli )$)"
    r"|(?P<conversion>convertit[oa])"
    r"|(?P<amendment>\b(?:modific|sostitu|introd|inser|aggiun|novell|integr[ao]|abrog)\w*)"
    r"|(?P<limit>nell[ae] part[ei] in cui|\bl[aà] ?(?:d| )dove|nella misura in cui)"
    r"|(?P<referral>\b(?:sollevat|promoss|propost)[aeio]\b)",
    re.I,
)
_CONVERTED = re.compile(r"convertit[oa](?:(?!parte|modificato|riferimento|violazione|relazione)[^;]){0,50}$")
_CHANGED_BY = re.compile(
    r"\b(?:conver[st]|modific|sostitu|introd|inser|aggiun|novell|integr[ao]|abrog)"
    r"(?:(?!\b(?:e|nonché) de)[^;()]){0,60}$"
)
_ONLY_MENTIONED = re.compile(r"(?:di cui|previst[oaie]|sensi) (?:a|da|de)(?:l|ll|gl|i)[ai']? ?$")
# Between the name of a code and the decree that enacted it, which is not a second object.
_ENACTED = re.compile(r",? \(?(?:\w+[oae] con|di cui)[a-z' ]{1,7}")
_SAME_PROVISIONS = re.compile(r"(?:medesim|stess|predett|suddett)[ae] (?:norm|disposizion)[ae]")
_OBJECT_AFTER_ALL = re.compile(r"[,–-] (?:del|dell'|della|degli|dei) ?$")
# The Court files these under their Region's statute, however the ruling cites them.
_SPECIAL_STATUTES = {
    ("1946", "455"): "Sicilia",
    ("1948", "2"): "Sicilia",
    ("1948", "3"): "Sardegna",
    ("1948", "4"): "Valle d'Aosta",
    ("1948", "5"): "Trentino-Alto Adige",
    ("1963", "1"): "Friuli-Venezia Giulia",
    ("1972", "670"): "Trentino-Alto Adige",
}
_ENACTING_STATUTES = (
    "legge.costituzionale",
    "decreto.del.presidente.della.repubblica",
    "regio.decreto.legislativo",
    "regio.decreto.legge",
)
_REGIONAL = ("legge.regionale", "legge.provinciale", "statuto")
_PARTY = re.compile(rf"(?i:regione|provincia)(?: autonoma)?(?: d\w+)? ({REGION})")
# The article on legislative powers, which rulings break off to name the statute or treaty that fills it in.
_COMPETENCES = "117"
_LONGEST_RANGE = 100
# With brackets or without: "lettere e), l) e s)", "lettere da a) a d)", "lett. s". "e" and "a" also join letters.
_LETTERS = re.compile(r"lett(?:er[ae])?[.º°]? ?(?:da )?(.+)")
_LETTER = re.compile(
    rf"(?:(?<=.)(?P<to> ad?)? (?:ed? |o )?(?:da )?|^|(?<=,))(?P<letter>[a-z]{{1,2}}\b(?:[- ]{LATIN})?)"
)
_ALPHABET = "abcdefghilmnopqrstuvz"


def read_ruling(text: str, *, whole_judgment: bool = False) -> Ruling:
    """`text` is a ruling, or a judgment that ends in one. A judgment whose ruling is not found gives an empty span."""
    openings = list(_OPENING.finditer(text))
    if not openings and (whole_judgment or _REASONS.search(text)):
        return Ruling(0, 0, [], NO_RULING)
    # What is annexed after the closing words, such as an order read at the hearing, has a ruling of its own.
    closing = _CLOSING.search(text, openings[0].start() if openings else 0)
    end = closing.start() if closing else len(text)
    start = max((opening.start() for opening in openings if opening.start() < end), default=0)
    flowing = Flowing(text[start:end], start)
    decisions = list(_decisions(flowing))
    incomplete = any(not each.objects and each.type not in _NEED_NO_OBJECT for each in decisions)
    understood = any(each.type != OTHER for each in decisions)
    problem = NO_DECISION if not understood else INCOMPLETE if incomplete else ""
    return Ruling(start, start + len(text[start:end].rstrip()), decisions, problem)


def _decisions(flowing: Flowing) -> Iterator[Decision]:
    text = flowing.text
    citations = find_references(text, language="it")
    starts = [citation.start for citation in citations]
    conversions = _conversions(text, citations)
    verbs = list(_VERB.finditer(text))
    parties = {region_in(name) for name in _PARTY.findall(text)}
    only_region = parties.pop() if len(parties) == 1 else ""
    earlier: list[CitedProvision] = []
    for verb, end in zip(verbs, [*(verb.start() for verb in verbs[1:]), len(text)], strict=False):
        if "riserv" in verb[0].lower():
            continue
        start, outcome = verb.start(), _TYPE.search(text, verb.start(), end)
        span = flowing.origin(start, start + len(text[start:end].rstrip()))
        decision = Decision((outcome and outcome.lastgroup) or OTHER, *span)
        cited = citations[bisect_left(starts, start) : bisect_left(starts, end)]
        for role, citation in _roles(text, start, cited, earlier[0].act if earlier else None):
            if role == "parameter":
                decision.parameters += _provisions(citation, only_region, flowing)
                continue
            is_history = bool(decision.objects and not citation.article) and bool(
                _CHANGED_BY.search(text, max(start, citation.start - 80), citation.start)
            )
            found = _provisions(citation, only_region, flowing)
            decision.objects += [replace(each, incidental=True) for each in found] if is_history else found
            if citation.act and (law := conversions.get((citation.act.year, citation.act.number))):
                found = _provisions(Citation(citation.start, citation.end, law), only_region, flowing)
                decision.objects += [replace(each, incidental=True) for each in found]
        if not decision.objects and (same := _SAME_PROVISIONS.search(text, start, end)):
            at, to = flowing.origin(*same.span())
            decision.objects = [replace(each, start=at, end=to) for each in earlier[:_LONGEST_RANGE]]
        decision.objects, decision.parameters = _distinct(decision.objects), _distinct(decision.parameters)
        earlier = decision.objects or earlier
        yield decision


def _conversions(text: str, citations: list[Citation]) -> dict[tuple[str, str], Act]:
    """The law that converted each decree-law, by the decree's year and number. A ruling names it only once."""
    return {
        (decree.act.year, decree.act.number): law.act
        for decree, law in pairwise(citations)
        if decree.act and decree.act.kind == "decreto.legge" and law.act and law.act.kind == "legge"
        if _CONVERTED.search(text, decree.end, law.start)
    }


def _roles(text: str, position: int, citations: list[Citation], last_act: Act | None) -> Iterator[tuple[str, Citation]]:
    """Whether each citation is ruled on or is the yardstick, by the words that lead up to it. Others are left out."""
    zone, has_object = "object", False
    higher = [each if each.act and _is_higher(each.act) else Citation(0, 0) for each in citations]
    for citation, next_act, next_higher in zip(citations, _next_acts(citations), _next_acts(higher), strict=True):
        lead, position = text[position : citation.start], citation.end
        for cue in _CUE.finditer(lead):
            zone = _next_zone(zone, cue.lastgroup or "", cue[0].lower(), has_object)
        if zone == "amendment" and _ONLY_MENTIONED.search(lead):
            zone = "limit"
        if zone == "parameter" and not has_object and _OBJECT_AFTER_ALL.search(lead[-12:]):
            zone = "object"
        if citation.act in (None, UNNAMED) and citation.article:
            # A ruling has no articles of its own: a remark broke off the list before its act, or it is understood.
            if zone == "parameter" and citation.article == _COMPETENCES and next_higher:
                next_act = next_higher
            fits = next_act and (zone == "parameter" or not _is_higher(next_act))
            citation = replace(citation, act=next_act if fits else last_act)
        elif _CONVERTED.search(lead):
            # What is ruled on is the decree as converted, not the one article that says it is converted.
            citation = replace(citation, article="", paragraphs=())
        act = citation.act
        if act is None or (act.kind == VAGUE and not (zone == "parameter" and act.title)):
            continue
        if not citation.article and _ENACTED.fullmatch(lead):
            continue
        if zone == "procedure":
            zone = "limit" if has_object else "object"
        elif zone == "parameter" or _is_higher(act) or (_as_filed(act).kind == "statuto" and has_object):
            yield "parameter", citation
        elif zone in ("object", "amendment"):
            has_object, last_act = True, act
            yield "object", citation


def _next_acts(citations: list[Citation]) -> list[Act | None]:
    """For each citation, the first act that is named from it on."""
    acts: list[Act | None] = [None]
    for citation in reversed(citations):
        acts.append(acts[-1] if citation.act in (None, UNNAMED) else citation.act)
    return acts[:0:-1]


def _is_higher(act: Act) -> bool:
    return _as_filed(act).kind in ("costituzione", "legge.costituzionale") or act.kind.startswith("eu.")


def _next_zone(zone: str, cue: str, words: str, has_object: bool) -> str:
    if cue == "parameter" and words.startswith("relazione") and not has_object:
        return zone
    if cue == "parameter" and zone == "limit" and words.startswith("relazione"):
        return "limit"
    if cue in ("conversion", "amendment"):
        return zone if zone == "parameter" or (cue == "conversion") else "amendment"
    if cue == "referral":
        return "object" if not has_object else "referral"
    return cue


def _as_filed(act: Act) -> Act:
    region = _SPECIAL_STATUTES.get((act.year, act.number)) if act.kind in _ENACTING_STATUTES else None
    return act._replace(kind="statuto", region=region) if region else act


def _provisions(citation: Citation, only_region: str, flowing: Flowing) -> Iterator[CitedProvision]:
    cited = citation.act or Act()
    act = _as_filed(cited)
    if act.kind in _REGIONAL and not act.region:
        cited = act = act._replace(region=only_region)
    kind = "" if act.kind == VAGUE else act.kind.removeprefix("eu.").replace(".", " ")
    source_type = kind or act.title.partition("|")[0]
    source_type = {"regulation": "regolamento ue", "directive": "direttiva ue", "decision": "decisione ue"}.get(
        source_type, source_type
    )
    number, year, date = ("", "", "") if act.kind == "statuto" else (act.number, act.year, act.date)
    places = [(citation.article, paragraph) for paragraph in citation.paragraphs or [""]]
    if citation.since.isdecimal() and citation.article.isdecimal():
        places[:0] = [(str(n), "") for n in range(int(citation.since) + 1, int(citation.article))[:_LONGEST_RANGE]]
    start, end = flowing.origin(citation.start, citation.end)
    for article, paragraph in places:
        own = (words for after, words in citation.points if (after or citation.paragraph) == paragraph)
        letters = tuple(letter for words in own for letter in _letters(words) if article == citation.article)
        yield CitedProvision(
            source_type, number, year, act.region, article, paragraph, date, start, end, cited, letters=letters
        )


def _letters(words: str) -> list[str]:
    letters: list[str] = []
    listed = _LETTERS.fullmatch(words.lower().replace(")-", "-"))
    for found in _LETTER.finditer(listed[1] if listed else ""):
        if found["to"] and letters:
            letters += _ALPHABET.partition(letters[-1])[2].rpartition(found["letter"])[0]
        letters.append(found["letter"].replace(" ", "-"))
    return letters


def _distinct(provisions: list[CitedProvision]) -> list[CitedProvision]:
    first: dict[tuple[str, ...], CitedProvision] = {}
    for each in provisions:
        key = each.source_type, each.number, each.year, each.region, each.article, each.paragraph
        known = first.setdefault(key, each)
        first[key] = replace(known, letters=tuple(dict.fromkeys(known.letters + each.letters)))
    return list(first.values())
