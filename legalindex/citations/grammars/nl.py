"""Dutch, as written in the Netherlands and in Flanders."""

import re
from collections.abc import Mapping

from legalindex.citations.abbreviations import ABBREVIATION
from legalindex.citations.cited import UNNAMED, VAGUE, Act
from legalindex.citations.european import read_european
from legalindex.citations.grammar import SAME, THIS, Grammar, always, listed
from legalindex.citations.numbers import LATIN, series
from legalindex.citations.titles import open_title, title_words
from legalindex.formats.dates import find_date
from legalindex.formats.structure.words import CITED_AS
from legalindex.numerals import ROMAN

_UNITS = listed("een twee drie vier vijf zes zeven acht negen")
_COUNTING = [
    *listed("eerste tweede derde vierde vijfde zesde zevende achtste negende tiende elfde twaalfde dertiende"),
    *listed("veertiende vijftiende zestiende zeventiende achttiende negentiende twintigste"),
    *(f"{unit}{'ën' if unit.endswith('e') else 'en'}twintigste" for unit in _UNITS),
]
_ORDINALS = {word: str(n) for n, word in enumerate(_COUNTING, 1)} | {f"{n}e": str(n) for n in range(1, 30)}
_ORDINAL = rf"(?:(?i:{'|'.join(_COUNTING)}|laatste|voorlaatste)|\d\d?e)\b"
_AND = r"(?:,? (?:en/of|en|of|dan wel|tot en met|t/m) |, )"
_MONTH = "januari|februari|maart|april|mei|juni|juli|augustus|september|oktober|november|december"
_NUMBER = (
    # Acts with lettered chapters number their articles "P 1" or "Ya 3".
    rf"(?:(?:[A-Z][a-z]? ?(?=\d))?(?:\d{{1,4}}[a-zA-Z]{{0,3}}[.:]|{ROMAN}\.(?=\d)){{0,5}}\d{{1,4}}"
    rf"(?:(?: (?!ter))?{LATIN}|[a-z]{{1,4}}\d?|[A-Z]{{1,2}})?"
    rf"(?:/\d{{1,2}}){{0,2}}|{ROMAN}[a-zA-Z]?)(?![\w°º])"
)
_LETTER = r"(?:\d{1,2}[°ºo]|\d{1,2}\b|[a-zA-Z]\b|(?:aa|bb|cc|dd)\b|[A-Z][a-z]\b)\)?"
_NEXT_LETTER = r"(?:\d{1,2}[°º]|[a-tv-zA-Z]\b(?![.'-]\w| \d))\)?"
_DIVISION = (
    "[Hh]oofdstuk(?:ken)?|(?:[Oo]nder)?[Aa]fdeling(?:en)?|[Tt]itels?|[Bb]oek(?:en)?|[Dd]eel|[Ss]ubparagra(?:af|fen)"
)
# Annexes and permits number these like articles, and give them paragraphs too.
_RULE = "[Vv]oorschrift(?:en)?|[Vv]oorwaarden?|[Rr]egels?|[Nn]orm(?:en)?"
_BEFORE_PARAGRAPH = rf"(?=, {_ORDINAL}(?:{_AND}{_ORDINAL}){{0,9}} lid\b| (?:lid|leden) \d)"
_UNIT = re.compile(
    rf"(?:[Aa]rtikelen|[Aa]rtikels|[Aa]rtt\.|[Aa]anwijzingen) ?(?P<articles>{_NUMBER})"
    rf"|(?:[Aa]rtikel |[Aa]rt\. ?|[Aa]rt |[Aa]anwijzing (?=\d+\.\d))(?P<article>{_NUMBER})"
    rf"|(?=\d|[A-Z][a-z]? \d)(?P<articles_>{_NUMBER}){_BEFORE_PARAGRAPH}"
    rf"|(?:{_RULE}) (?P<division__>{_NUMBER}){_BEFORE_PARAGRAPH}"
    rf"|(?P<ordinals>{series(_ORDINAL, _AND + '(?:het )?')}) (?:lid|leden)\b"
    rf"|[Ll]id (?P<paragraph>\d{{1,2}}[a-z]?)\b|[Ll]eden (?P<paragraphs>\d{{1,2}}[a-z]?)\b"
    rf"|(?:§§? ?|[Pp]aragra(?:af|fen) )(?P<sign>{_NUMBER})"
    r"|(?:[Oo]nderde(?:el|len)|[Ss]ubonderde(?:el|len)|[Pp]unt(?:en)?) "
    rf"(?P<point>{_LETTER}(?:{_AND}{_NEXT_LETTER}){{0,30}})"
    rf"|(?P<detail>(?:onder|sub|letters?) (?P<label>{_LETTER})(?:{_AND}{_NEXT_LETTER}){{0,30}}"
    r"|(?P<label_>\d{1,2}[°º](?:/\d)?|[a-z]\))"
    rf"|aanhef\b|slot\b|{series(_ORDINAL, _AND)} (?:(?:vol)?zin(?:nen|snede)?|alinea|streepje|gedachtestreepje)\b)"
    rf"|(?:{_DIVISION}) (?P<division>{_NUMBER}|[A-Z][a-z]?\b)"
    rf"|(?P<division_>{_ORDINAL}) (?i:afdeling|titel|boek|hoofdstuk)\b"
    rf"|(?:[Bb]ijlagen?|[Tt]abel) (?P<annex>{_NUMBER}|[A-Z]\b)"
    r"|(?:vorige?|voorgaande?|voorafgaande?) (?:(?P<previous_paragraph>lid|leden)"
    r"|(?P<previous_article>artikel))\b(?! \d)"
    r"|volgende? (?:(?P<next_paragraph>lid)|(?P<next_article>artikel))\b(?! \d)"
    r"|(?P<this_article>[Dd]it artikel)\b"
    r"|(?:[Dd]at|[Hh]etzelfde|(?:laatst)?genoemde?|voormelde?) (?:(?P<same_article>artikel)|(?P<same_paragraph>lid))\b"
    rf"(?! (?:\d|{ROMAN}\b))"
)
_JOINT = re.compile(
    r"(?: \([^()\n]{3,120}\)(?=,? (?:van|en|of|\d)))?(?: en volgende| e\.v\.|\.(?=,? (?:van|juncto|jo\.) ))?"
    r"(?:(?P<to> tot en met | t/m | t\.e\.m\. | tot (?=\d)| ?[-–] ?(?=\d))"
    r"|(?P<of>(?:, ?| )(?:van|der|des|bij(?= de [A-Z]| het [A-Z]| deze| dit)) )"
    r"|(?P<also>,? (?:en/of|en|of|dan wel|alsmede|onderscheidenlijk|respectievelijk|juncto|jo\.|noch) "
    r"(?:van (?=art|de art))?)"
    r"|(?P<comma>, ?)| ?)(?:de |het )?"
)
_QUANTITY = rf"(?![,.]\d| ?%| (?:procent|percent|dagen|weken|maanden|jaar|jaren|uur|uren|euro|{_MONTH})\b)"

_NOUN = "wetboek|wet|besluit|regeling|decreet|verordening|richtlijn|verdrag|reglement|ordonnantie|beschikking|codex"
_EUROPEAN = {"verordening": "regulation", "richtlijn": "directive", "besluit": "decision", "beschikking": "decision"}
_DATED = (
    r"(?i:(?:bijzondere? |koninklijk |ministerieel )?(?:rijkswet|wet|decreet|besluit|ordonnantie)"
    r"(?: van de Vlaamse (?:Regering|Executieve))?|KB|MB|BVR)"
)
_ADJECTIVE = (
    "Algemene?|Burgerlijk|Gerechtelijk|Tijdelijke?|Vlaamse?|Nieuwe?|Europees|Europese|Internationa(?:al|le)|Bijzondere?"
)
_COMPOUND = rf"[A-Z](?:\w{{2,25}}- en )?[\w-]{{1,50}}?(?:{_NOUN})\b"
_HEAD = r"(?:Wetboek|Wet|Besluit|Regeling|Decreet|Verdrag|Reglement|Codex|Statuut|Voorschrift|Beleidsregels?)\b"
_ACT = re.compile(
    rf"(?i:deze|dit|onderhavige?) (?P<this>(?i:rijkswet|{_NOUN}|boek|hoofdstuk|afdeling|titel|paragraaf"
    r"|aanwijzingen))\b"
    rf"|(?i:die|dat|dezelfde|diezelfde|hetzelfde|datzelfde|(?:laatst|eerst)?genoemde?|voornoemde?|voormelde?)"
    rf" (?:koninklijke? |ministerieel |ministeriële |bijzondere? )?(?P<same>(?i:{_NOUN}|boek))\b"
    r"(?! van \d| \(?[\dE]| nr)"
    rf"|(?:(?:voormelde?|voornoemde?|genoemde?) )?(?P<kind>{_DATED})(?: nr\. \d{{1,4}})? van "
    rf"(?P<dated>\d\d? (?:{_MONTH}) \d{{4}})"
    rf"|(?P<european>(?i:(?:E[UG]-|uitvoerings|kader|gedelegeerde? )?(?:{'|'.join(_EUROPEAN)})))(?:en)?"
    r"(?= ?(?:\(E|E[EGU]|nr|\d+/))"
    r"|[Bb]oek (?P<book>\d\d?[Aa]?)\b(?:,? (?:van het )?(?:Burgerlijk Wetboek|BW)\b)?"
    r"|(?:nieuwe? )?(?P<civil>Burgerlijk Wetboek|BW\b)(?! BES)(?:,? [Bb]oek \d\d?[Aa]?\b)?"
    rf"|(?P<titled>(?:(?:{_ADJECTIVE}) (?:[A-Z]\w{{1,30}} )?)?(?:{_COMPOUND}|{_HEAD})"
    rf"|(?:{_ADJECTIVE}) (?:\w{{1,30}} )??\w{{0,30}}?(?:{_NOUN})\b)"
)
# A title goes on after these, and after "Wet" or "Besluit" alone; "Participatiewet" is whole.
_OPEN_HEAD = re.compile(
    rf"(?i:(?:^| )(?:{_NOUN}|statuut|voorschrift|beleidsregels?)"
    r"|(?:uitvoerings|invoerings|aanpassings|wijzigings|kader|rijks|verzamel|interim"
    rf"|overgangs|intrekkings|goedkeurings|implementatie)(?:{_NOUN})|regeling|besluit)$"
)
_NEVER_IN_TITLE = (
    "is|zijn|was|waren|wordt|worden|werd|werden|heeft|hebben|had|kan|kunnen|mag|moet|zal|zou|blijft|blijven|geldt|gelden"
    "|als|zoals|die|dat|dit|deze|of|dan|niet|geen|indien|mede|ook|alsmede|wel|te|er|zich|waar\\w*|bedoeld\\w*|genoemd\\w*"
    "|vervalt|luidt|luidde|artikel|artikelen|hoofdstuk|afdeling|titel|paragraaf|bijlage|een|jo|juncto"
    "|onderscheidenlijk|respectievelijk|gestelde?|bepaalde?|blijkt|bedraagt|bedragen|vindt|vinden|staat|staan|geeft|biedt"
    "|stelt|treedt|dient|komt|komen|doet|neemt|bepaalt|voorziet|betreft|vereist|verleend|indient|berust|kent|verstaat"
    "|onder|voort|na|binnen|toepassing|overeenkomstige|zover|grond"
)
_LINKING = "op|de|het|van|en|inzake|voor|tot|ter|in|aan|bij|met|over|naar|uit|door|tegen|betreffende|houdende|der|om"
_MAY_FOLLOW = re.compile(
    rf"{_NEVER_IN_TITLE}|{_LINKING}|ten|nog|reeds|slechts|uitsluitend|toe|recht"
    r"|geheel|(?:\w{2,5})?(?:ge|be|ver|ont)\w{2,}(?:[dt]e?|(?<!ing)en)"
)
_TITLE_WORD = rf"(?!(?:{_NEVER_IN_TITLE}|{_LINKING})(?![\w-]))(?:[a-zA-ZÀ-ÿ][\w-]{{0,50}})"
_TITLE_LINK = "(?:op|van|inzake|tot|voor|betreffende|houdende)(?: de| het)?"
_TITLE_REST = re.compile(
    rf"(?:(?: {_TITLE_LINK})? {_TITLE_WORD}"
    rf"(?:(?: (?:en|naar|inzake))? (?![\w-]{{0,50}}(?:wet|besluit)\b|Wet\b){_TITLE_WORD}){{0,5}})?"
)
# "Wet op de" cannot end before this, or an act that defines "de wet" would take every such title for that.
_FIRST_OF_TITLE = re.compile(rf"(?:(?: {_TITLE_LINK})? {_TITLE_WORD})?")
_SIGNED = re.compile(rf" van \d\d? (?:{_MONTH}) \d{{4}}")
_TITLE_END = re.compile(r"(?: (?:1[89]|20)\d\d\b)?(?: BES\b)?")
_SUBJECT = re.compile(
    r",? ?(?:\(Stb[^()]{0,30}\),? )?(?=(?:houdende|tot|betreffende|inzake|op de|over|ter|met betrekking) )"
)
_ABBREVIATION = re.compile(rf"{ABBREVIATION}|(?:[AW][bcdfghj-np-tv-z][a-z]{{0,3}}|[A-Z][bcdfghj-np-tv-z]{{1,3}})\b")
# "artikel 5, van de verzekerde" goes on with the sentence, while "artikel 5 van de statuten" names something else.
_LIKE_AN_ACT = re.compile(
    r"(?!Onze|overeenkomstige|toepassing|kracht|een |wie )"
    rf"(?:[A-Z]|(?:[\w-]{{1,30}} ){{0,6}}?[\w-]{{0,40}}?(?:{_NOUN}|wetten|bijlage"
    r"|overeenkomst|statuten|statuut|protocol|akkoord|cao|handvest|voorwaarden|regels|maatregel|voorstel|ontwerp"
    r"|plan)\b)"
)
_FIRST_WORD = re.compile(r"[\w-]{1,50}")
_SHORT_KINDS = {
    "kb": "koninklijk besluit",
    "mb": "ministerieel besluit",
    "bvr": "besluit van de vlaamse regering",
    "besluit van de vlaamse executieve": "besluit van de vlaamse regering",
}
_NAMED_AFTER = re.compile(
    r"(?:uitvoerings)?(?:besluit|regeling) (?P<whole>wet .+|\w+wet(?: \d{4})?)"
    r"|(?P<stem>\w+)besluit(?P<year>(?: \d{4})?)"
)
_CIVIL_CODE = "burgerlijk wetboek"


def _read_act(text: str, start: int, own_title: str) -> tuple[Act, int] | None:
    match = _ACT.match(text, start)
    if not match:
        return None
    form, end = match.lastgroup, match.end()
    if form == "this":
        return Act(THIS), end
    if form == "same":
        return Act(SAME, title=match["same"].lower()), end
    if form == "european":
        kind = next(kind for word, kind in _EUROPEAN.items() if match[form].lower().endswith(word))
        return read_european(kind, text, start, end)
    if form == "dated":
        return _dated(text, match)
    if form == "book":
        if match.end("book") == end and "burgerlijk" not in own_title:
            return None
        return _book(match["book"]), end
    if form == "civil":
        book = match[0].split()[-1]
        return _book(book) if book[0].isdigit() else Act(title=_CIVIL_CODE, label="Burgerlijk Wetboek"), end
    return _titled(text, start, end)


def _book(number: str) -> Act:
    return Act(title=f"{_CIVIL_CODE} boek {number.lower()}", label=f"Burgerlijk Wetboek Boek {number}")


def _dated(text: str, match: re.Match[str]) -> tuple[Act, int] | None:
    date, end = find_date(match["dated"]), match.end()
    if date is None:
        return None
    kind = _SHORT_KINDS.get(match["kind"].lower(), match["kind"].lower())
    subject = _SUBJECT.match(text, end)
    title = f"{kind} {open_title(text, subject.end(), subject.end(), _MAY_FOLLOW, 24)}" if subject else ""
    label = text[match.start("kind") : end]
    return Act(kind.replace(" ", "."), year=str(date.year), date=date.isoformat(), title=title, label=label), end


def _titled(text: str, start: int, sure: int) -> tuple[Act, int] | None:
    head, end = text[start:sure], sure
    if head.endswith("decreet") and (signed := _SIGNED.match(text, sure)) and (date := find_date(signed[0])):
        return Act("decreet", "", str(date.year), date.isoformat(), title=title_words(head), label=head), signed.end()
    is_open = _OPEN_HEAD.search(head)
    if is_open:
        end = always(_TITLE_REST, text, sure).end()
        if end == sure and head.lower() in _NOUN.split("|"):
            return None
    end = always(_TITLE_END, text, end).end()
    label = text[start:end]
    if head.lower() in _NOUN.split("|"):
        sure = always(_FIRST_OF_TITLE, text, sure).end()
    title = open_title(text, start, sure, _MAY_FOLLOW) if is_open and not label[-1].isdigit() else title_words(label)
    return Act(title=title, label=label), end


def _read_vague(text: str, start: int, after_of: bool) -> tuple[Act, int] | None:
    if short := _ABBREVIATION.match(text, start):
        end = always(_TITLE_END, text, short.end()).end()
        return Act(title=title_words(text[start:end]), label=text[start:end]), end
    if not after_of or not _LIKE_AN_ACT.match(text, start):
        return None
    word = _FIRST_WORD.match(text, start)
    if not word:
        return UNNAMED, start
    rest = always(_FIRST_OF_TITLE, text, word.end())
    if rest[0].count(" ") > 1:
        return Act(VAGUE, title=open_title(text, start, rest.end(), _MAY_FOLLOW)), word.end()
    # Whatever else follows "de wet" in small letters may as well be the rest of the sentence.
    return Act(VAGUE, title=open_title(text, start, word.end(), _MAY_FOLLOW).replace("wet ", "wet| ", 1)), word.end()


def _implied_names(own_title: str, defined: Mapping[str, Act]) -> dict[str, Act]:
    """A decree is named after the act that it implements, and may call that "de wet" without defining it."""
    for title in (own_title, defined["besluit"].title.replace("|", "") if "besluit" in defined else ""):
        if named := _NAMED_AFTER.fullmatch(title):
            parent = named["whole"] or f"{named['stem']}wet{named['year']}"
            return {"wet": Act(title=parent, label=parent.capitalize())}
    return {}


def _split_number(act: Act, number: str) -> tuple[Act, str]:
    book, colon, article = number.partition(":")
    return (_book(book), article) if colon and act.title.startswith(_CIVIL_CODE) else (act, number)


_CHANGES = (
    r"(?:wordt|worden) (?:als volgt gewijzigd|de volgende wijzigingen aangebracht|vervangen door|gewijzigd als volgt)"
    r"|(?:komt|komen) te luiden|(?:wordt|worden) [^.\n]{0,200}?(?:vervangen door|ingevoegd|toegevoegd, luidende)"
)
GRAMMAR = Grammar(
    trigger=re.compile(
        r"(?<=[^\n])§|\b(?=\w)(?:(?<![.:])\d[\w.:]{0,12}(?:, \w{2,12}(?:de|ste)\b| l(?:id|eden) \d)"
        r"|[Aa]rt(?:ikel|t?\.| \d)|[Aa]anwijzing(?:en)? \d|[Ll](?:id|eden) \d|[Pp](?:aragra|unt(?:en)? \d)"
        rf"|(?:{_DIVISION}|{_RULE}|[Bb]ijlagen?|[Tt]abel) [\dA-Z]|[Oo]nderde(?:el|len) \w\w?\b"
        r"|(?:[Ee](?:erste|lfde)|[Tt](?:weede|iende|waalfde|wintigste)|[Dd]er(?:de|tiende)"
        r"|[Vv](?:ierde|ijfde|\w{3,4}tiende)"
        r"|[Zz]e(?:sde|vende|\w{1,3}tiende)|[Aa]cht(?:ste|tiende)|[Nn]egen(?:de|tiende)|laatste|\d\d?e)"
        r"(?:,| (?:lid|leden|en|of|tot|[Aa]fdeling|[Tt]itel|[Bb]oek|[Hh]oofdstuk)\b)"
        r"|(?:vorige?|voorgaande?|voorafgaande?|volgende?) (?:lid|leden|artikel)"
        rf"|(?:d(?:ie|at|ezelfde)|hetzelfde|(?:laatst)?genoemde?|voormelde?) (?:{_NOUN}|artikel|lid)\b"
        r"|(?:(?:rijks)?wet|decreet|besluit|ordonnantie|koninklijk besluit|ministerieel besluit|bijzondere? \w+"
        r"|KB|MB|BVR)"
        r" (?:van (?:\d|de Vlaamse)|nr\. \d)|(?:uitvoerings|kader)?(?:verordening|richtlijn|besluit|beschikking)"
        r"(?:en)? (?:\(E|E[EGU]|nr|\d)"
        rf"|(?=[A-Z])(?:{_COMPOUND}|{_HEAD}|(?:{_ADJECTIVE}|Koninklijk|Ministerieel) |Richtlijn|Verordening"
        r"|Beschikking))"
    ),
    unit=_UNIT,
    joint=_JOINT,
    bare=re.compile(rf"(?P<number>{_NUMBER}){_QUANTITY}"),
    ordinals=_ORDINALS,
    read_act=_read_act,
    read_vague=_read_vague,
    act_then_unit=re.compile(r", (?=[Aa]rt)"),
    amending=re.compile(rf"{_CHANGES}|wordt ['‘\"“]|vervalt[.:] ?(?:\n|$)|wordt opgeheven"),
    is_amended=re.compile(rf"[^.;:\n]{{0,250}}?(?:{_CHANGES})"),
    amending_heading=re.compile(r"\b[Ww]ijziging(?:en)? (?:van |in |aan )?(?:de |het )?"),
    listing=re.compile(r"volgende (?:artikelen|bepalingen|onderdelen) van (?:de |het )?$"),
    name_before=re.compile(r"(?:^|\n)(?:\w{1,2}[.°] |[-–•] )?(?:de |het )?([^\n:.]{1,60}?) ?:\s(?:de |het )?$"),
    name_after=re.compile(
        r"(?:[^.;:\n()]{0,200}?(?:\([^()\n]{0,60}\) ?)?[(,] ?(?:hierna|verder)"
        r"(?: te noemen| genoemd| aangeduid als)?:? "
        r"| \((?=[A-Z]\w{1,7}\)))['‘\"“]?(?:de |het )?['‘\"“]?([\w -]{1,60}?)['\"”]?(?: genoemd| te noemen)?[),.;]"
    ),
    fillers=frozenset(
        f"{_LINKING}|{_NOUN}|algemene|bepalingen|regels|regelen|wijziging|vaststelling|enige|andere|wetten|verband"
        "|koninklijk|ministerieel|vlaamse|regering|diverse".split("|")
    ),
    split_number=_split_number,
    changed_by=re.compile(
        r"(?:gewijzigd|vervangen|ingevoegd|toegevoegd|opgeheven|hersteld) (?:bij|door) (?:de |het )?$"
    ),
    own_name=("aangehaald als", CITED_AS),
    implied_names=_implied_names,
    joins_lists=False,
)
