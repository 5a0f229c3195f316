"""Italian, as written by the State, the Regions and the Constitutional Court."""

import re

from legalindex.citations.grammar import Grammar, listed
from legalindex.citations.grammars.it.acts import ADJECTIVE, ENACTED_BY, MONTH, TO, read_act, read_next_act, read_vague
from legalindex.citations.numbers import LATIN, series
from legalindex.numerals import ROMAN, roman_value

_COUNTING = listed(
    "primo secondo terzo quarto quinto sesto settimo ottavo nono decimo undicesimo dodicesimo tredicesimo "
    "quattordicesimo quindicesimo sedicesimo diciassettesimo diciottesimo diciannovesimo ventesimo"
)
_NUMERALS = listed("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv")
_ORDINALS = (
    {word: str(n) for n, word in enumerate(_COUNTING, 1)}
    | {numeral: str(roman_value(numeral)) for numeral in _NUMERALS}
    | {f"{n}{mark}": str(n) for n in range(1, 40) for mark in ("", "o")}
)
_ORDINAL_WORD = rf"(?i:{'|'.join(_COUNTING)}|ultimo|penultimo|unico)\b"
_ORDINAL = rf"(?:{_ORDINAL_WORD}|\d\d? ?[°ºo^](?!\w)|{ROMAN}\b°?)"
_AND = r"(?:,? (?:ed?|o) |, ?)"
_NUMBER = rf"\d{{1,4}}(?:(?: ?[-–/] ?| )?{LATIN}|-[a-z]{{5,20}}|[a-np-z](?:{LATIN})?)?(?:\.\d{{1,2}}(?!\d))?(?![\w°º])"
_LETTER = rf"(?:[a-zA-Z]{{1,2}}(?:[- ]{LATIN})? ?\)(?:-{LATIN})?|[a-zA-Z](?:-?{LATIN})?\b(?!'))"
_NEXT_LETTER = (
    rf"(?:[a-z]{{1,2}}(?:[- ]{LATIN})? ?\)|[a-z]{LATIN}\b|[b-df-hj-np-z]\b(?!['.])"
    rf"|[aeio]\b(?=[,;)–-]| e | del| [A-Z]{{2}}))"
)
_ITEM = rf"\d{{1,3}}(?:[- ]{LATIN})?\b[)°]?"
_MORE_ITEMS = rf"(?:(?:, |[-–]){_ITEM}){{0,20}}(?: (?:ed?|o) {_ITEM})?"
_ARTICLES = r"(?i:articoli|artt[.º°]?) ?(?:da |dal |dall')?"
_UNIT = re.compile(
    rf"{_ARTICLES}(?:nn?\. ?)?(?P<articles>{_NUMBER})"
    rf"|(?i:articolo|art[.º°]?) ?(?:n\. ?)?(?P<article>{_NUMBER}|unico\b)"
    rf"|(?=\d)(?P<articles_>{_NUMBER})(?=, (?:{_ORDINAL_WORD}(?:{_AND}{_ORDINAL_WORD}){{0,9}} comma|comm[ai] ))"
    rf"|(?:[Cc]omma|co\.|c\.|paragrafo|par\.|capoverso|cpv\.) ?(?P<paragraph>{_NUMBER})"
    rf"|(?:[Cc]ommi|paragrafi|capoversi) (?:da |dal )?(?P<paragraphs>{_NUMBER})"
    rf"|(?P<ordinals>{series(_ORDINAL, _AND)}) ?(?:comm[ai]|capoverso)\b(?! \d)"
    rf"|[Cc]omm[ai] (?P<ordinals_>{series(_ORDINAL, _AND)})(?: comma\b)?"
    rf"|(?:letter[ae]|lett[.º°]?) ?(?:da )?(?P<point>{_LETTER}"
    rf"(?:(?:{_AND}(?:da )?| ad? | ?[-–] ?| ){_NEXT_LETTER}){{0,30}})"
    rf"|punti (?P<point__>{_ITEM}){_MORE_ITEMS}"
    rf"|(?:punt[oi]|paragrafo) (?:n\. ?)?(?P<point_>{_ITEM}|[ivx]{{1,4}}\)|{_LETTER})"
    rf"|(?P<detail>(?:numero|n\.|cifra) ?(?P<label>{_ITEM})(?! ?/| del \d)"
    rf"|(?:numeri|nn\.) ?(?P<label_>{_ITEM}){_MORE_ITEMS}|alinea\b"
    r"|frase introduttiva\b"
    rf"|{series(_ORDINAL_WORD, _AND)} (?:period[oi]|alinea|inciso|trattino)\b"
    rf"|period[oi] (?:dal )?{_ORDINAL_WORD}(?: (?:al|e) {_ORDINAL_WORD})?|(?:prima|seconda|ultima) (?:parte|frase)\b"
    r"|(?P<label__>[a-z])\))"
    r"|(?i:cap[oi]|titol[oi]|sezion[ei]|libro|parte) "
    rf"(?P<division>{ROMAN}(?:[- ]{LATIN})?\b|\d\d?\b|(?!secondo){_ORDINAL_WORD})"
    rf"|(?i:allegat[oi]|tabell[ae]) (?:n\. ?)?[\"«]?(?P<annex>(?:{ROMAN}|[A-Z]\d?|\d{{1,3}})(?:\.\d\d?)?\b(?!'))"
    r"|(?P<previous_paragraph>comm[ai] (?:precedent[ei]|che preced\w+)|precedent[ei] comm[ai]\b(?! ?[\dIVX]))"
    r"|(?P<next_paragraph>comm[ai] (?:successiv[oi]|seguent[ei])|successiv[oi] comm[ai]\b(?! ?[\dIVX]))"
    r"|(?P<previous_article>art(?:icolo|\.) precedente|precedente articolo\b(?! ?\d))"
    r"|(?P<next_article>art(?:icolo|\.) (?:successivo|seguente)|successivo articolo\b(?! ?\d))"
    r"|(?P<this_article>(?:presente|questo) (?:articolo|comma))\b"
    r"|(?:medesimo|stesso|predetto|citato|suddetto) (?:(?P<same_article>articolo)|(?P<same_paragraph>comma))\b(?! ?\d)"
)
_OF = r"(?:dell[oae] |dell' ?|del |degli |dei )"
_AFTER_FROM = "(?:" + "|".join(rf"(?<=dall'{word} \d{{{n}}})" for word in ("articolo", "art.") for n in (1, 2, 3)) + ")"
_JOINT = re.compile(
    # Normattiva puts amended words in double brackets.
    r"(?: ?\(\((?=,)|\)\))?(?: \([^()\n]{6,200}\)(?=,? (?:del|e |\d)))?"
    r"(?:,? (?:ed? (?:seguenti|segg?\.|ss\.|successiv[ei] modific(?:he|azioni)(?: ed? integrazioni)?(?=,? del))"
    r"|ss\.|precedente|successivo|rispettivamente(?=,? del)))?"
    rf"(?:(?P<to> (?:a|al) (?=\d)|{_AFTER_FROM} all'(?=art)| ?[-–] ?(?=\d))"
    rf"|(?P<of>(?<=comma), (?=art)| ?[,;–-]? {{0,2}}(?:(?:nel(?:la)?|al(?:la)?) (?=legge|decreto|d\.|presente)|{_OF}"
    rf"|di cui {TO}(?={ADJECTIVE} art)|di (?=quest|tale|dett))"
    rf"|, {_OF}| (?=(?:stess|medesim)[oa] (?:legge|decreto)))"
    rf"|(?P<also>,? (?:ed?|o|nonch[ée]'?|ovvero|oppure|rispettivamente|in combinato disposto con) (?:{_OF}|{TO})?)"
    r"|(?P<comma> ?,(?: ,)? ?| [-–] )"
    r"|(?P<semicolon>; (?:ed? )?)| {0,2})"
    rf"(?:\(\((?=\d))?(?:da (?=\d{{1,4}}(?:-\w{{3,12}})? a \d))?(?:{ADJECTIVE} "
    r"(?=(?:art(?:icol[oi]|t?\.?)|comm[ai]|[Tt]itolo|[Cc]apo) ?[\dIVX]))?"
)
_QUANTITY = rf"(?! ?[%/]|\.\d| (?:per cento|giorni|mesi|anni|ore|euro|milioni|{MONTH})\b)"

_IS = r"(?:è|e'|é|sono|viene|vengono) "
_CHANGES = (
    rf"{_IS}(?:apportat[ae] l[ae] seguent|cos[ìi]'? integrat"
    r"|(?:cos[ìi]'? )?(?:sostituit|modificat|inserit|aggiunt|soppress)[oaie])"
)
GRAMMAR = Grammar(
    trigger=re.compile(
        r"\b(?=\w)(?:(?<=[,;e] )\d{1,4}(?:-[a-z]{3,12})?, (?:comm|\w{4,9} (?:comma|e ))"
        r"|(?i:art(?:icol[oi]|t?[.º°]?) ?(?:[\dn]|da|unico|prec|succ|seg)|comm[ai] ?[\dIVXpstqdncou]"
        r"|lett(?:er[ae]|[.º°]) ?\w\w?\b"
        r"|punt[oi] \w\b|(?:paragraf|capovers)[oi] \d"
        r"|(?:cap[oi]|titol[oi]|sezion[ei]|libro|parte) (?:[\dIVX]+\b|prim|terz)"
        r"|allegat[oi] |tabell[ae] "
        r"|legg[ei] |decret[oi]\b|regio d|regolament[oi] |direttiv[ae] |decision[ei] |delibera|circolare"
        r"|ordinanza "
        r"|disegno di|codice "
        r"|cod\.|testo unico|statuto\b"
        r"|[ldr]\. ?[\dlrpcmdgn]|ll\.|d(?:pr|lgs|l|m|pcm|gr|pgr)\b|lr\b|rdl?\b|dl\.?vo)|Costituzione|Trattato "
        rf"|{_ORDINAL}(?:,| ?(?:comm|capov|ed? ))|(?:precedent|successiv)[eio] (?:comm[ai]|articolo)\b(?! ?[\dIVX])"
        r"|(?:medesim|stess|predett|citat|suddett)[oa] "
        r"(?:legge|decreto|regolamento|codice|articolo\b(?! ?\d)|comma\b(?! ?\d)))"
    ),
    unit=_UNIT,
    joint=_JOINT,
    bare=re.compile(
        rf"(?P<number>{_NUMBER}|{ROMAN}\b(?![.']| [a-z]{{4}}(?<!dell))){_QUANTITY}"
        rf"|(?P<ordinals>{_ORDINAL_WORD})(?=,| del| Cost| e )"
    ),
    ordinals=_ORDINALS,
    read_act=read_act,
    read_vague=read_vague,
    act_then_unit=re.compile(r" ?[,-]? ?\(?(?=(?i:art))"),
    amending=re.compile(rf"{_CHANGES}|{_IS}abrogat"),
    is_amended=re.compile(rf"(?:[^.;:\n]|\.(?! [A-Z])){{0,400}}?{_CHANGES}"),
    amending_heading=re.compile(rf"(?i:\b(?:modific(?:a|he|azion[ei])|integrazion[ei]|sostituzione) (?:{_OF}|{TO}))"),
    listing=re.compile(rf"seguenti (?:\w+ ){{1,2}}(?:{_OF}|di cui {TO})(?:{ADJECTIVE} )?$"),
    name_before=re.compile(
        r"(?:\n\w{1,2}\) (?:per )?|[«\"“])[«\"“]?([^\n«»\"“”:]{1,50}?)[»\"”]?(?::|,| si intende) (?:il |la |lo )$"
    ),
    name_after=re.compile(
        r"(?:[^.;:\n()]{0,250}?|[^.;:\n()]{0,40}\([^()\n]{0,300}\),? )\(?"
        r"(?:di seguito|d'ora in (?:poi|avanti)|nel prosieguo)"
        r",?(?: anche| solo| semplicemente)?(?: (?:denominat|definit|indicat|chiamat)[oa])?"
        r"(?: come)?[:,]? [«\"“']?([\w .-]{1,50}?)[»\"”'),;]"
    ),
    fillers=frozenset(
        listed(
            "di del della dei delle degli dell e in il la codice legge testo unico regolamento norme ordinanza "
            "federale sul sull sulla sulle sugli sui concernente relativa"
        )
    ),
    again=re.compile(r"(?:citat|medesim|stess|predett|suddett|richiamat|menzionat)[oi] $"),
    of_last_act=re.compile(
        r"(?:in particolare,? (?:[a-z]{0,4}l'|a?gli |[ai]l |a?i )|\b(?:il|i|al|nel) cui |\bche,? (?:al|nel)l')$"
    ),
    enacted_by=ENACTED_BY,
    read_next_act=read_next_act,
)
