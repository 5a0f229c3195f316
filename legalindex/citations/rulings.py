"""What a ruling of Italy's Constitutional Court decides, on which provisions, and against which."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from legalindex.citations.cited import UNNAMED, VAGUE, Act, Citation
from legalindex.citations.find import find_references, plain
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
_SPACE = re.compile(r"(?:\s|&#13;){2,}|&#13;|[^\S ]")
_VERB = re.compile(
    r"(?:\b\w{1,2}[).] ?(?:[-–] )?)?\b(?:dichiara|(?:ordina|dispone)(?= la | che l| il )|annulla(?=,| per| di| l)|riserva(?:ta|ndo)?(?= a | ad | ogni| la dec))\b",
    re.I,
)
_MARKS = re.compile(r"[«»“”()\[\]]")
# Scanned rulings have the letter l for the digit.
_MISREAD_ONE = re.compile(r"(?:(?<=rt\. )|(?<=tt\. )|(?<=comm[ai] ))l\b(?![')])")
_CUE = re.compile(
    r"(?P<object>legittimit[àa]'? costituzionale|\bquestion[ei] (?:relativ|concernent|riguardant)|limitatamente all|quanto a[gl])"
    r"|(?P<parameter>riferimento|violazione|contrasto|parametr[oi]|relazione (?=a))"
    r"|(?P<procedure>\bai sensi d(?!i cui)|in applicazione d|a norma d|\bvist[oi] )"
    r"|(?P<conversion>convertit[oa])"
    r"|(?P<amendment>\b(?:modific|sostitu|introd|inser|aggiun|novell|integr[ao]|abrog)\w*)"
    r"|(?P<limit>nell[ae] part[ei] in cui|\bl[aà] ?(?:d| )dove|nella misura in cui)"
    r"|(?P<referral>\b(?:sollevat|promoss|propost)[aeio]\b)",
    re.I,
)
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
_LAW_ON_THE_COURT = ("1953", "87")
_LONGEST_RANGE = 100


def read_ruling(text: str, *, whole_judgment: bool = False) -> Ruling:
    """`text` is a ruling, or a judgment that ends in one. A judgment whose ruling is not found gives an empty span."""
    openings = list(_OPENING.finditer(text))
    if not openings and (whole_judgment or _REASONS.search(text)):
        return Ruling(0, 0, [], NO_RULING)
    # What is annexed after the closing words, such as an order read at the hearing, has a ruling of its own.
    closing = _CLOSING.search(text, openings[0].start() if openings else 0)
    end = closing.start() if closing else len(text)
    start = max((opening.start() for opening in openings if opening.start() < end), default=0)
    flowing = _Flowing(text[start:end], start)
    decisions = list(_decisions(flowing))
    incomplete = any(not each.objects and each.type not in _NEED_NO_OBJECT for each in decisions)
    understood = any(each.type != OTHER for each in decisions)
    problem = NO_DECISION if not understood else INCOMPLETE if incomplete else ""
    return Ruling(start, start + len(text[start:end].rstrip()), decisions, problem)


class _Flowing:
    """A ruling on one line, without the titles and quoted words that cite provisions it does not rule on."""

    def __init__(self, text: str, offset: int) -> None:
        pieces: list[str] = []
        self._starts, self._origins = [0], [offset]
        for start, end in _without_asides(_SPACE.sub(lambda space: " ".ljust(len(space[0]), "\0"), plain(text))):
            pieces.append(plain(text[start:end]))
            self._starts.append(self._starts[-1] + end - start)
            self._origins[-1:] = [offset + start, offset + end]
        self.text = _MISREAD_ONE.sub("1", re.sub(r"\s|&", " ", "".join(pieces)))

    def origin(self, start: int, end: int) -> tuple[int, int]:
        first, last = (bisect_right(self._starts, at) - 1 for at in (start, max(start, end - 1)))
        return self._origins[first] + start - self._starts[first], self._origins[last] + end - self._starts[last]


def _without_asides(text: str) -> Iterator[tuple[int, int]]:
    """The spans that are left of a text without its brackets, its quotations and its NUL characters."""
    asides: list[tuple[int, int]] = []
    opened: dict[str, list[int]] = {")": [], "]": [], "»": [], "”": []}
    for mark in _MARKS.finditer(text):
        at = mark.start()
        if mark[0] not in opened:
            opened[{"(": ")", "[": "]", "«": "»", "“": "”"}[mark[0]]].append(at)
        elif opened[mark[0]]:
            # The bracket of "lettera a)" closes nothing, unless the aside ends with it.
            is_label = mark[0] == ")" and re.search(r"(?:^|[ ,])[a-z]$", text[max(0, at - 2) : at])
            if is_label and text.find(")", at + 1, at + 600) < (text.find("(", at, at + 600) % (len(text) + 1)):
                continue
            start = opened[mark[0]].pop()
            if at - start > 8:
                while asides and asides[-1][0] >= start - 1:
                    asides.pop()
                asides.append((start - (text[start - 1 : start] == " "), at + 1))
    position = 0
    for start, end in [*asides, (len(text), len(text))]:
        yield from (piece.span() for piece in re.compile("[^\0]+").finditer(text, position, max(position, start)))
        position = end


def _decisions(flowing: _Flowing) -> Iterator[Decision]:
    text = flowing.text
    citations = find_references(text, language="it")
    starts = [citation.start for citation in citations]
    verbs = list(_VERB.finditer(text))
    parties = {region_in(name) for name in _PARTY.findall(text)}
    only_region = parties.pop() if len(parties) == 1 else ""
    for verb, end in zip(verbs, [*(verb.start() for verb in verbs[1:]), len(text)], strict=False):
        if "riserv" in verb[0].lower():
            continue
        start = verb.start()
        outcome = _TYPE.search(text, start, end)
        decision = Decision(
            outcome and outcome.lastgroup or OTHER, *flowing.origin(start, start + len(text[start:end].rstrip()))
        )
        cited = citations[bisect_left(starts, start) : bisect_left(starts, end)]
        for role, citation in _roles(text, start, _with_acts(cited)):
            provisions = decision.objects if role == "object" else decision.parameters
            provisions += _provisions(citation, only_region, flowing)
        decision.objects, decision.parameters = _distinct(decision.objects), _distinct(decision.parameters)
        yield decision


def _with_acts(citations: list[Citation]) -> list[Citation]:
    """A ruling has no articles of its own: one without an act is in a list that a remark broke off before its act."""
    placed: list[Citation] = []
    waiting = 0
    for citation in citations:
        if citation.act is None or citation.act == UNNAMED:
            waiting += bool(citation.article)
            placed += [citation] if citation.article else []
            continue
        for at in range(len(placed) - waiting, len(placed)):
            placed[at] = replace(placed[at], act=citation.act)
        placed += [citation] if citation.article or not waiting else []
        waiting = 0
    return placed


def _roles(text: str, position: int, citations: list[Citation]) -> Iterator[tuple[str, Citation]]:
    """Whether each citation is ruled on or is the yardstick, by the words that lead up to it. Others are left out."""
    zone, has_object = "object", False
    for citation in citations:
        lead = text[position : citation.start]
        for cue in _CUE.finditer(lead):
            zone = _next_zone(zone, cue.lastgroup or "", cue[0].lower(), has_object)
        if zone == "parameter" and not has_object and _OBJECT_AFTER_ALL.search(lead[-12:]):
            zone = "object"
        if "convertit" in lead:
            # What is ruled on is the decree as converted, not the one article that says it is converted.
            citation = replace(citation, article="", paragraphs=())
        position, act = citation.end, citation.act
        if act is None or (act.kind == VAGUE and not (zone == "parameter" and act.title)):
            continue
        act = _as_filed(act)
        is_higher = act.kind in ("costituzione", "legge.costituzionale") or act.kind.startswith("eu.")
        if (act.year, act.number) == _LAW_ON_THE_COURT and zone != "parameter":
            zone = "object" if not has_object else zone
        elif zone == "procedure" and not is_higher:
            zone = "limit" if has_object else "object"
        elif zone == "parameter" or (is_higher or (act.kind == "statuto" and has_object)):
            yield "parameter", citation
        elif zone in ("object", "amendment") and not is_higher:
            has_object = True
            yield "object", citation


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


def _provisions(citation: Citation, only_region: str, flowing: _Flowing) -> Iterator[CitedProvision]:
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
        yield CitedProvision(source_type, number, year, act.region, article, paragraph, date, start, end, cited)


def _distinct(provisions: list[CitedProvision]) -> list[CitedProvision]:
    first: dict[tuple[str, ...], CitedProvision] = {}
    for each in provisions:
        first.setdefault((each.source_type, each.number, each.year, each.region, each.article, each.paragraph), each)
    return list(first.values())
