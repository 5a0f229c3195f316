"""How Italian names an act: by type, date and number, or by title."""

import re

from legalindex.citations.abbreviations import NUMBERED_ABBREVIATION, read_abbreviation
from legalindex.citations.cited import UNNAMED, VAGUE, Act
from legalindex.citations.european import read_european
from legalindex.citations.grammar import SAME, THIS, always, listed
from legalindex.citations.numbers import full_year, iso_day
from legalindex.citations.regions import REGION, region_in
from legalindex.citations.titles import open_title, subject_at, title_words

_MONTHS = listed("gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre")
MONTH = f"(?i:{'|'.join(_MONTHS)})"
ADJECTIVE = (
    r"(?:(?:gi[àa]'? |sopra ?|su)?(?:citat|richiamat|menzionat|indicat|dett)[oaie]|medesim[oaie]|stess[oaie]"
    r"|predett[oaie]"
    r"|suddett[oaie]|precedent[ei]|successiv[oi]|vigente)"
)
TO = r"(?:(?:d|n|d?a|ne|da|su)(?:ll[oae] |ll' ?|l |gli |i )|l' ?|il |gli )"

# The longer of two forms that start alike comes first.
_KINDS = {
    "legge.costituzionale": r"legg[ei] cost(?:ituzional[ei]|\.)|l\. ?cost\.",
    "legge.regionale": r"legg[ei] (?:reg(?:ional[ei]|\.)|statutaria)|ll?\. ?rr?\b\.?|lr\b|l\. ?reg\.",
    "legge.provinciale": r"legg[ei] prov(?:incial[ei]|\.)|l\. ?p\.|l\. ?prov\.",
    "regio.decreto.legge": r"regio decreto[- ]legge|r\. ?d\. ?l\.|rdl\b",
    "regio.decreto.legislativo": r"regio decreto legislativo|r\. ?d\. ?lgs\.?",
    "regio.decreto": r"regio decreto|r\. ?d\b\.?|rd\b",
    "decreto.legislativo": (
        r"decret[oi][- ]legislativ[oi](?: luogotenenziale| del capo provvisorio dello stato)?"
        r"|d\. ?(?:lgs|l\.?vo|leg\.?vo|legisl|lg)\b\.?|dlgs\b\.?|dl\.? ?vo\b"
    ),
    "decreto.legge": r"decret[oi] ?[-– ] ?legge|d\. ?l\b\.?|dl\b",
    "decreto.del.presidente.della.repubblica": (
        r"decret[oi] (?:del )?presidente della repubblica|d\. ?p\. ?r\b\.?|dpr\b\.?"
    ),
    "decreto.del.presidente.del.consiglio.dei.ministri": (
        r"decreto del presidente del consiglio(?: dei ministri)?|d\. ?p\. ?c\. ?m\b\.?|dpcm\b"
    ),
    "decreto.regionale": (
        r"decreto del presidente della (?:giunta(?: regionale| provinciale)?|regione|provincia)|d\.?p\.?g\.?r\b\.?"
    ),
    "decreto.ministeriale": (
        r"decreto (?:inter)?ministeriale|decret[oi] del minist(?:ro|ero)(?: [^\d\n.;]{1,120}?)?"
        r"(?=,? (?:del |in data )?\d|,? n\.)|d\. ?m\b\.?|dm\b"
    ),
    "delibera.legislativa": r"delibera(?:zione)? (?:legislativa(?: statutaria)?|statutaria)",
    "disegno.di.legge": r"disegno di legge|d\.d\.l\.",
    "deliberazione": (
        r"delibera(?:zione)?(?: (?:d[a-z]{1,4} )?(?:giunta|consiglio|cipe)(?: regionale)?)?|d\.?g\.?r\b\.?"
    ),
    "circolare": r"circolare(?: del minist(?:ro|ero)(?: [^\d\W]{1,20}){1,6}?(?= \d| n\.| del \d))?",
    "ordinanza": r"ordinanza(?: del(?:la |l'| )(?-i:[A-Z])[\w-]{1,30}(?= del))?",
    "regolamento.regionale": r"regolamento regionale",
    "regolamento": r"regolamento",
    "legge": (
        r"legg[ei](?:[ -]{1,3}(?:statale|federale|nazionale|quadro|delega|finanziaria|di conversione"
        r"|dello stato))?|l\."
    ),
    "decreto": (
        r"decreto(?: del(?:la)? (?:presidente|direttore|commissario)(?: [^\d\W]{1,20}){0,5}?"
        r"(?= (?:del )?\d| n\.))?"
    ),
}
_KIND = re.compile("|".join(f"({pattern})" for pattern in _KINDS.values()), re.I)
_KIND_NAMES = list(_KINDS)
_ISSUER = re.compile(
    r"(?:,? (?:della (?:stessa |medesima )?|del |di )?(?i:(?:regione|reg\.|provincia|prov\.)(?: autonoma)?) ?)?"
    rf"(?: ?(?:della |del |di |dell')?(?P<region>{REGION}))?"
)
_DATE = (
    rf"(?P<day>\d\d?)[°ºo]? ?(?:(?P<month>{MONTH}),? ?(?:del )?|[-/.] ?(?P<month_number>\d\d?)[-/.] ?)"
    r"(?P<year>\d{4}|\d\d)(?!\d)"
)
_DATE_AT = re.compile(rf" ?,? {{0,2}}(?:del(?:l' ?| )|in data )?{_DATE}")
_SERIAL_AT = re.compile(
    r"(?P<mark> ?(?:,|\.(?= n\.))? {0,2}(?:(?i:nn?|nr|num)[.°]{0,2} {0,2}|numero )| ?)(?P<number>\d{1,5})(?!\d)"
    rf"(?: ?/ ?'?(?P<year>\d{{4}}|\d\d)\b|,? del(?:l'anno)? (?P<year_>\d{{4}})\b|(?! ?{MONTH}))"
)
_NEXT = re.compile(rf"(?: \([^()\n]{{1,300}}\))?(?:,? ed? |[,;] )(?=nn?\. ?\d|\d{{1,4}} ?/ ?\d|\d\d?°? {MONTH})")
# The Constitution and the codes are cited by name; each code was enacted as an annex to a decree.
_BY_NAME = {
    r"Costituzione(?: della Repubblica)?(?: [Ii]taliana)?\b|Cost\b\.?": Act("costituzione", title="costituzione"),
    r"(?i:cod(?:ice|\.) ?(?:di )?proc(?:edura|\.) ?civ(?:ile|\.))|c\.p\.c\.": Act(title="codice di procedura civile"),
    r"(?i:cod(?:ice|\.) ?(?:di )?proc(?:edura|\.) ?pen(?:ale|\.))|c\.p\.p\.": Act(title="codice di procedura penale"),
    r"(?i:cod(?:ice|\.) ?civ(?:ile|\.))|c\. ?c\.": Act(title="codice civile"),
    r"(?i:cod(?:ice|\.) ?pen(?:ale|\.))|c\. ?p\.": Act(title="codice penale"),
}
_NAMED = re.compile("|".join(f"({pattern})" for pattern in _BY_NAME))
_NOUN = r"(?i:legge|decreto|regolamento|codice|testo unico|statuto|direttiva|d\.lgs\.|d\.l\.|d\.P\.R\.)"
_SORT = r"(?i:[- ]legge| legislativo| regionale| provinciale| costituzionale)?"
_ACT = re.compile(
    rf"(?P<this>(?:presente|quest[oa]) (?:{_NOUN}{_SORT}|[Cc]apo|[Tt]itolo|Costituzione|ordinanza))"
    rf"|(?:{ADJECTIVE} ){{0,2}}(?:(?P<european>(?i:regolament[oi]|direttiv[ae]|decision[ei]))"
    r"(?: (?:delegato|di esecuzione|quadro|comunitari[oa]|del Consiglio(?: delle Comunità [Ee]uropee)?"
    r"|della Commissione))?"
    rf"(?: (?:del )?\d\d?°? {MONTH} \d{{4}},?)?(?= ?(?:\(?(?:CE|UE)|n\. ?\d+/|\d+ ?/))"
    r"|(?P<statute>[Ss]tatuto\b(?: (?:speciale|regionale|di autonomia|d'autonomia)){0,2}"
    r"(?: (?:per (?:il|la)|del(?:la)?)\b(?= [A-Z]| regione))?)"
    r"|(?P<other>))"
)
_EUROPEAN_ISSUER = re.compile(r" \(?(?:CEE?|UE)\)?(?: del Consiglio| della Commissione)?")
_SAME = re.compile(
    rf"(?:(?:{ADJECTIVE}|tale) ){{1,2}}(?P<noun>{_NOUN}){_SORT}"
    rf"|(?P<noun_>{_NOUN}){_SORT} (?:stess|medesim|citat|predett|suddett)[oa]\b"
)
ENACTED_BY = re.compile(
    r"(?P<name>(?i:testo unico|t\. ?u\.|codice|regolamento|statuto|norme|disposizioni)"
    r"(?:(?! ed? (?:al|dal|del)| nonch)[^.;:\n\d]){0,200}?),? \(?"
    rf"(?:(?:approvat|emanat|adottat)[oae] con(?: il| la)? |di cui {TO}?)"
)
_TITLED = re.compile(
    r"(?:[Cc]odice (?:del(?:l[ae])?|dei|degli|di|in materia di) |[Cc]odice dell'"
    r"|[Tt]esto [Uu]nico (?:del(?:l[ae])?|dei|degli|in materia di|sull[ae]) "
    r"|Trattato (?:sul|che|di) |[Rr]egolamento (?:di|del|sul(?:la)?) (?!cui))\w{2,30}"
)
_MAY_FOLLOW = re.compile(
    r"(?!(?:del|dell\w?|dei|degli|di)$)(?:[a-zè]{1,3}|[an][el]l\w?|dall\w?|sono|come|nonch\w|\w+[aiu]t[oaie]|\w+no)"
)
_TITLE_REST = re.compile(
    rf"(?: (?:e (?=\w{{8}}))?(?!(?:{_MAY_FOLLOW.pattern}|de[il]\w*|di|art\w*)\b)[a-zà-ù]{{4,30}}\b){{0,3}}"
)
_ABBREVIATION = re.compile(
    rf"{NUMBERED_ABBREVIATION}|L(?=\))|L[b-df-hj-np-tv-z][a-z]{{1,6}}\b|(?!e\.c\.|s\.m\.|c\.d\.|n\.)(?:[a-z]\.){{2,6}}(?!\w)"
    r"|(?i:disp\. ?(?:att|prel|trans)\.|l\. ?fall\.|cod\. ?[a-z]{3,8}\.|ord\. ?(?:pen|giud)\.|preleggi\b)"
)
# Drafters in a hurry leave out "della": "art. 5 legge fallimentare", "art. 3 stesso decreto".
_WITHOUT_OF = re.compile(
    rf"(?<=[\w)] )(?:{ADJECTIVE} )?(?:{_NOUN}|(?i:trattato|convenzione|reg\.|st\.|l\.|d\. ?[a-z]{{1,3}}\.))(?!\w)"
)
_SUBJECT = re.compile(r",? (?:su(?:l|ll[aeo]|gli|i)? |sull'|concernente |relativ[ao] a|contro )\w*")
_THE_SAME = re.compile(r"(?:stess|medesim)[oa](?=[,.;]| e )")
_FIRST_WORD = re.compile(r"\w{1,40}")
_ACT_WORD = re.compile(
    rf"(?:{ADJECTIVE} )?(?:[A-Z]|{_NOUN}|l\.|decreti|leggi|regolamenti|trattato|convenzione|accordo|contratto"
    r"|ordinanza|allegat|tabella"
    r"|protocollo|norm"
    r"|disposizion|delibera|circolare|bando|capitolato|disegno|cod\.|t\.u|d\.|reg|carta|atto|provvedimento|piano"
    r"|intesa|regio|patto|concordato|tariffa|appendice|direttiv|decision|[dlrt]\. ?[a-z]|dpr|dlgs)"
)


def read_act(text: str, start: int, own_title: str) -> tuple[Act, int] | None:
    match = always(_ACT, text, start)
    form, end = match.lastgroup or "", match.end()
    if form == "this":
        return Act(THIS), end
    at = match.start(form)
    if form == "european":
        kind = {"re": "regulation", "di": "directive", "de": "decision"}[match[form][:2].lower()]
        if read := read_european(kind, text, at, end):
            return read
        issuer = _EUROPEAN_ISSUER.match(text, end)
        if issuer and (read := _date_and_number(text, at, issuer.end(), Act(f"eu.{kind}"))):
            return read
    if read := _numbered(text, at):
        return read
    if named := _NAMED.match(text, at):
        act = list(_BY_NAME.values())[(named.lastindex or 1) - 1]
        return act._replace(label=act.title.capitalize()), named.end()
    if (enacted := ENACTED_BY.match(text, at)) and (read := _numbered(text, enacted.end())):
        return read
    if form == "statute":
        issuer = always(_ISSUER, text, end)
        region = region_in(issuer["region"] or "")
        end = issuer.end() if issuer[0].strip() else end
        return Act("statuto", region=region, title=f"statuto {title_words(region)}".strip(), label=text[at:end]), end
    if same := _SAME.match(text, start):
        noun = (same["noun"] or same["noun_"]).lower()
        noun += ".regionale" if noun == "legge" and "regionale" in same[0] else ""
        return Act(SAME, title="decreto" if noun.startswith(("d.", "testo")) else noun), same.end()
    if titled := _TITLED.match(text, at):
        end = always(_TITLE_REST, text, titled.end()).end()
        return Act(title=open_title(text, at, titled.end(), _MAY_FOLLOW), label=text[at:end]), end
    return None


def _numbered(text: str, start: int) -> tuple[Act, int] | None:
    word = _KIND.match(text, start)
    if not word:
        return None
    kind = _KIND_NAMES[(word.lastindex or 1) - 1]
    issuer = always(_ISSUER, text, word.end())
    region = region_in(issuer["region"] or "")
    if issuer[0].strip() and kind in ("legge", "legge.regionale", "legge.provinciale"):
        provincial = region in ("Trento", "Bolzano") or "prov" in issuer[0].lower()
        kind = "legge.provinciale" if provincial else "legge.regionale"
    read = _date_and_number(text, start, issuer.end(), Act(kind, region=region))
    if not read and kind == "delibera.legislativa":
        # A Region's bill that is challenged before it is promulgated has no number yet.
        return Act(kind, region=region, label=text[start : issuer.end()]), issuer.end()
    return read


def _date_and_number(text: str, start: int, position: int, act: Act) -> tuple[Act, int] | None:
    """They come in either order, and either may be missing."""
    date = _DATE_AT.match(text, position)
    serial = _SERIAL_AT.match(text, date.end() if date else position)
    year = serial and (serial["year"] or serial["year_"])
    if serial and not (year or serial["mark"].strip(" ,") or (not date and act.kind[:5] == "legge")):
        serial = None
    if serial and not date and not year:
        date = _DATE_AT.match(text, serial.end())
    if not (date or serial):
        return None
    end = max(part.end() for part in (date, serial) if part)
    year = full_year(date["year"] if date else year or "")
    if act.kind.startswith("regio") and year > "1946":
        year = f"19{year[2:]}"
    day = _day(date, year) if date else ""
    number = str(int(serial["number"])) if serial else ""
    # Switzerland's acts have no number, and many are signed on one day.
    subject = None if number else _SUBJECT.match(text, end)
    title = f"{act.kind} {subject_at(text, end, subject.end(), _MAY_FOLLOW)}" if subject else ""
    return Act(act.kind, number, year, day, act.region, title, label=text[start:end]), end


def _day(date: re.Match[str], year: str) -> str:
    month = _MONTHS.index(date["month"].casefold()) + 1 if date["month"] else int(date["month_number"])
    return iso_day(year, month, date["day"])


def read_next_act(text: str, position: int, before: Act) -> tuple[Act, int, int] | None:
    """The second of "leggi 7 agosto 1990, n. 241, e 15 maggio 1997, n. 127"."""
    joint = _NEXT.match(text, position) if before.number and before.kind[:3] != "eu." else None
    read = joint and _date_and_number(text, joint.end(), joint.end(), before)
    if not (joint and read and read[0].number and read[0].year):
        return None
    act = read[0]._replace(label=f"{before.kind.replace('.', ' ')} {read[0].label}")
    return act, joint.end(), read[1]


def read_vague(text: str, start: int, after_of: bool) -> tuple[Act, int] | None:
    if short := read_abbreviation(_ABBREVIATION, text, start):
        return short
    if after_of and (same := _THE_SAME.match(text, start)):
        return Act(SAME), same.end()
    if not (_ACT_WORD if after_of else _WITHOUT_OF).match(text, start):
        return None
    word = _FIRST_WORD.match(text, start)
    return (
        (Act(VAGUE, title=open_title(text, start, word.end(), _MAY_FOLLOW)), word.end()) if word else (UNNAMED, start)
    )
