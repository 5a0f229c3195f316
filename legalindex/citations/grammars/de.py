"""German, as written in Germany, Austria, Switzerland, Belgium and the European Union."""

import re

from legalindex.citations.abbreviations import ABBREVIATION, NUMBERED_ABBREVIATION
from legalindex.citations.forms import ActForms, month_pattern
from legalindex.citations.grammar import Grammar, listed
from legalindex.citations.numbers import LATIN, series
from legalindex.numerals import ROMAN

_MONTHS = listed("Januar Februar März April Mai Juni Juli August September Oktober November Dezember")
_COUNTING = listed("erst zweit dritt viert fünft sechst siebt acht neunt zehnt elft zwölft")
_NUMERALS = listed("i ii iii iv v vi vii viii ix x")
_ORDINAL = rf"(?i:{'|'.join(_COUNTING)}|letzt)e[mnrs]?\b"
_AND = r"(?:,? (?:und|oder|sowie|bis|bzw\.) |, | ?[-–] ?)"
_NUMBER = rf"\d{{1,4}}(?:[a-z]?{LATIN}|[a-z]{{1,2}})?(?:/\d{{1,2}}|(?:\.\d{{1,2}}){{1,3}})?(?![\w°])"
_LETTER = rf"(?:[a-z](?:{LATIN})?|aa|bb|cc|dd)\b\)?"
_ITEM = rf"\d{{1,3}}(?:{LATIN}|[a-z])?(?:\.\d{{1,2}}){{0,3}}\b"
_PARAGRAPH = r"(?:Abs(?:atz|ätze|\.)|Abs\b)"
# "Nummern 1 und 7 Absatz 2" goes on to article 7.
_ITEMS = rf"(?:{_AND}{_ITEM}(?! {_PARAGRAPH})){{0,30}}"
_DIVISION = r"Kapitel[ns]?|(?:Unter)?[Aa]bschnitt(?:e[ns]?|s)?|Titels?|Teil(?:e?s)?|Hauptstücks?"
_ANNEX = r"Anh(?:ang(?:e?s)?|ängen?)|Anlagen?"
_UNIT = re.compile(
    rf"(?:§§ ?|Artikeln |(?<=[Dd]ie )Art(?:ikel|\.) |(?<=der )Artikel |Artt\. ?|Paragra(?:f|ph)en )"
    rf"(?P<articles>{_NUMBER})"
    rf"|(?:Artikels? |Art\. ?|Art |§ ?|Paragra(?:f|ph) )(?P<article>{_NUMBER}|{ROMAN}\b)"
    rf"|Absatz(?:es)? (?P<paragraph>{_NUMBER})|(?:Absätzen? |Abs\. ?|Abs )(?P<paragraphs>{_NUMBER})"
    rf"|(?<=\d )\((?P<paragraph_>\d\d?[a-z]?)\)|(?P<ordinals>{_ORDINAL}) Absatz(?:es)?\b(?! \d)"
    rf"|(?<=\d )(?P<ordinals_>[IVX]{{1,4}})(?= (?:\d |Nr\.|S\.|{ABBREVIATION}))(?: \d\b)?"
    rf"|(?:Buchstaben? |Buchst\. ?|Bst\. ?|lit\. ?)(?P<point>{_LETTER}(?:{_AND}{_LETTER}(?!\.? ?\w\.)){{0,30}})"
    rf"|(?P<detail>(?:Nummern? |Nrn?\. ?|Ziffern? |Ziff\. ?|Z )(?P<label>{_ITEM})(?!/){_ITEMS}"
    rf"|Doppelbuchstabe (?P<label_>{_LETTER})"
    rf"|(?:Satz(?:es)?|Sätzen?|S\.|Halbsatz|Hs\.|Unterabs(?:atz|ätzen?|\.)|Alternative|Alt\.|Lemma) \d\d?\b{_ITEMS}"
    rf"|{series(_ORDINAL, _AND)} (?:Satz(?:teil)?|Halbsatz|Teilsatz|Unterabsatz|Fall"
    r"|Lemma|(?:Gedanken|Spiegel)strich)\b"
    r"|Einleitungs(?:satz|teil)\b)"
    rf"|(?:{_DIVISION}) (?P<division>\d{{1,3}}[a-z]?\b|{ROMAN}\b)"
    rf"|(?:{_ANNEX}) (?P<annex>{_ITEM}|{ROMAN}\b|[A-Z]\b)"
    r"|vor(?:ig|hergehend|stehend|angehend)e[mnr]? (?:(?P<previous_paragraph>Absatz)|(?P<previous_article>Artikel))"
    r"(?:e?s)?\b(?! \d)"
    r"|(?:nach)?folgende[mnr]? (?:(?P<next_paragraph>Absatz)|(?P<next_article>Artikel))(?:e?s)?\b(?! \d)"
    r"|(?P<this_article>(?:diese[mnrs]|vorliegenden) (?:Artikels?|Absatz(?:es)?|Paragra(?:f|ph)en))\b(?! \d)"
    r"|(?:genannten|selben|desselben|jenes) (?P<same_article>Artikels?)\b(?! \d)"
)
_JOINT = re.compile(
    r"(?: \([^()\n]{4,120}\)(?=,? (?:de[rs] |und |oder |sowie |\d|[A-Z]\w{0,8}[A-Z])))?(?: ?ff?\.| und folgende)?"
    r"(?:(?P<to> bis (?:und mit |einschlie(?:ss|ß)lich )?(?=[\d§]|Art|Abs)| ?[-–] ?(?=\d))"
    r"|(?P<of>,? (?:de[rs] |von (?=Art|Anh|§)|zu[mr] (?=\w{0,40}(?i:gesetz|verordnung))|(?=dieses |dieser |jene[rs] )))"
    r"|(?P<also>,? (?:und/oder|und|oder|sowie|bzw\.|beziehungsweise|in Verbindung mit|i\. ?V\. ?m\.) "
    r"(?:(?:nach |gemäss |gemäß )?(?:de[mnrs] |die )?(?=Art|Abs|§))?)"
    r"|(?P<comma>, ?(?:(?:de[nrs]|die) (?=Art|§))?)| {0,2})"
)
_QUANTITY = (
    r"(?![,']\d| ?%|\. (?:Jan|Feb|Mär|Apr|Mai|Ju[nl]i|Aug|Sep|Okt|Nov|Dez)"
    r"| (?:Prozent|(?:Tag|Monat|Jahr)(?:en?)?|Wochen|Stunden|Franken|Euro)\b)"
)

_NOUN = r"(?:gesetzbuch(?:e?s)?|gesetz(?:es)?|verordnung|ordnung|verfassung|beschluss(?:es)?|dekret(?:e?s)?)\b"
_TYPE = (
    r"(?:Bundes|Landes)?(?i:gesetz(?:es)?|beschluss(?:es)?)|Verordnung|Dekret(?:e?s)?|Reglements?|BG|V"
    r"|(?:Königliche|Ministerielle)[nr]? Erlass(?:es)?|(?:Übereinkommen|Abkommen)s?"
)
# Many compounds in "-ordnung", such as "Anordnung", are no acts.
_TITLE = (
    r"(?:(?:Bürgerliche|Schweizerische|Allgemeine)[ns]? )?(?:Obligationenrechts?\b|Gesetzbuch(?:e?s)?\b"
    r"|(?!(?:Bundes|Landes)(?:gesetz|beschluss)(?:es)?\b)[A-ZÄÖÜ][\w-]{1,60}?"
    r"(?:(?i:gesetz(?:es|buch(?:e?s)?)?|verordnung)|(?:prozess|gerichts|gewerbe|abgaben|insolvenz|verkehrs)ordnung"
    r"|(?<=Bundes)verfassung)\b)"
)
_EUROPEAN = r"(?:Durchführungs|Rahmen)?(?i:verordnung(?:en)?|richtlinien?|beschluss(?:es)?|entscheidung)"
_FORMS = ActForms(
    head=re.compile(
        r"(?:[Dd]iese[mnrs]?|vorliegende[mnr]?) (?P<this>(?:Bundes)?(?i:"
        rf"{_NOUN})|Reglements?|Richtlinie|Erlass(?:es)?|Abkommens?|Übereinkommens?|Vertrag(?:e?s)?|Satzung"
        r"|Grundgesetz(?:es)?|Kapitels?|Abschnitt(?:e?s)?|Titels?|Buch(?:e?s)?)"
        r"|(?:(?:vor)?genannte[nr]?|erwähnte[nr]?|jene[mnrs]|de[rs]selben|selben|gleichen) "
        rf"(?P<same>(?i:{_NOUN})|Richtlinie|Erlass(?:es)?)(?! vom| \(?[\dE])"
        rf"|(?:[Dd]elegierten? )?(?P<european>{_EUROPEAN})(?= (?:\(E|E[GUW]|Nr|\d+/))"
        rf"|(?:schweizerischen |eidgenössischen )?(?:(?P<title>{_TITLE})|(?P<type>{_TYPE})\b)"
    ),
    kinds={
        "gesetz": "gesetz",
        "verordnung": "verordnung",
        "koniglich": "erlass.koniglich",
        "ministeriell": "erlass.ministeriell",
        "bg": "gesetz",
        **{word: word for word in listed("beschluss dekret reglement abkommen ubereinkommen verfassung ordnung")},
        "recht": "gesetz",
        "v": "verordnung",
    },
    european={"verordnung": "regulation", "richtlinie": "directive", "": "decision"},
    particulars=re.compile(
        r"(?:(?: de[rs] [A-ZÄÖÜ][\w-]{1,30})? vom (?P<day>\d\d?)\.? ?" + month_pattern(_MONTHS) + r" (?P<year>\d{4}))?"
    ),
    months=_MONTHS,
    subject=re.compile(
        r" (?:über|betreffend|gegen|zum|zur) (?:d(?:ie|as|en|er) )?(?:[a-zäöü]{3,30} ){0,2}?[A-ZÄÖÜ][\w-]+"
    ),
    may_follow=re.compile(r"(?!de[rs]$)[a-zäöü]\w*"),
    abbreviation=re.compile(rf"(?:SGB {ROMAN}\b|{NUMBERED_ABBREVIATION})"),
    like_an_act=re.compile(
        r"(?:[\w-]{1,30} ){0,3}?[\w-]{0,60}?(?i:gesetz|ordnung|verfassung|beschluss|dekret|erlass|reglement|richtlinie"
        r"|abkommen|übereinkommen|vertrag|vereinbarung|konvention|protokoll|statut|satzung|charta|konkordat|kodex|resolution"
        r"|anhang|anlage|buch|tarif)(?:e?[ns])?\b"
    ),
    uninflected=lambda title: re.sub(r"(?<=gesetz)es\b|(?<=buch)e?s\b|(?<=recht)s\b|(?<=che|ine)[ns](?= )", "", title),
)

_CHANGES = (
    r"(?:wird|werden) (?:wie folgt (?:geändert|gefasst|abgeändert|ergänzt)"
    r"|[^.\n]{0,200}?(?:ersetzt|eingefügt|angefügt)[.:;])"
    r"|erh(?:ält|alten) folgende Fassung"
)
# "ersetzt" alone is too common a word: a formula has it after quoted words, or before new text.
_FORMULA = (
    r"wie folgt (?:geändert|gefasst|abgeändert)|erh(?:ält|alten) folgende Fassung"
    r"|[“\"»«] (?:ersetzt|eingefügt|gestrichen)|(?:eingefügt|angefügt|ersetzt):"
)
GRAMMAR = Grammar(
    trigger=re.compile(
        r"(?<=[^\n])§|§(?! ?\d\w{0,8}(?:\.| [-–]))"
        r"|\b(?=\w)(?:Art(?:ikel[ns]?|t?\.?) ?[\dIVX]|Paragra|Abs(?:atz(?:es)?|ätzen?|\.)? ?\d"
        rf"|(?:Buchstaben? |Bst\. ?)[a-z]\b|(?:{_DIVISION}|{_ANNEX}) [\dA-Z]"
        r"|(?:vor(?:ig|hergehend|stehend|angehend)|(?:nach)?folgend)e[mnr]? A[br]"
        rf"|(?=[A-ZÄÖÜ])(?:{_TITLE}|(?:{_TYPE}) (?:vom|de[rs] |über)|{_EUROPEAN} [(\dEN]))"
    ),
    unit=_UNIT,
    joint=_JOINT,
    bare=re.compile(rf"(?P<number>{_NUMBER}){_QUANTITY}"),
    ordinals={f"{stem}e{ending}": str(n) for n, stem in enumerate(_COUNTING, 1) for ending in ("", *"mnrs")}
    | {numeral: str(n) for n, numeral in enumerate(_NUMERALS, 1)},
    read_act=_FORMS.read_act,
    read_vague=_FORMS.read_vague,
    act_then_unit=re.compile(r" ?\((?=Art|§)|, (?=Art\.)"),
    amending=re.compile(_FORMULA),
    is_amended=re.compile(rf"[^\n;:]{{0,400}}?(?:{_CHANGES})"),
    amending_heading=re.compile(r"\b(?:Ab)?[Ää]nderung(?:en)? de[rs] "),
    listing=re.compile(r"folgenden? (?:Artikel|Bestimmungen|Vorschriften) de[rs] $"),
    name_before=re.compile(r"(?:^|\n)(?:\w{1,2}[.)] )?([^\n:.]{1,60}?): (?:das |die |der )$"),
    name_after=re.compile(
        r"[^.;:\n()]{0,200}?\((?:(?:nachfolgend|nachstehend|im Folgenden):? [„«\"]?"
        r"|(?=Gesetz\)|[\w-]{1,20}[A-Z]\w{0,8}\)))"
        r"([\w -]{1,60}?)[“»\"]?(?: genannt)?\)"
    ),
    fillers=frozenset(
        listed("der die das des den dem und uber fur von vom zum zur betreffend gesetz verordnung bundesgesetz erlass")
    ),
    changed_by=re.compile(r"(?:geändert|eingefügt|ersetzt|aufgehoben) durch (?:das |die |den )?$"),
    of_last_act=re.compile(r"(?:\bdessen|\bderen) $"),
)
