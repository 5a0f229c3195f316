"""Spanish, as written in Spain, Latin America and the European Union."""

import re

from legalindex.citations.abbreviations import ABBREVIATION
from legalindex.citations.forms import ActForms, month_pattern
from legalindex.citations.grammar import Grammar, listed
from legalindex.citations.numbers import LATIN, SPANISH_ORDINALS, series
from legalindex.numerals import ROMAN

_MONTHS = listed("enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre")
_ORDINAL = rf"(?i:{'|'.join(SPANISH_ORDINALS)}|primer|tercer|último|penúltimo)\b"
_AND = r"(?:,? (?:y|e|o|u) |, )"
_SIGN = r"(?:\.?[ºª°]|o\b)"
# In "artículo 5.2" the 2 is a paragraph, while "artículo 1.902" has a separator of thousands.
_NUMBER = rf"(?:\d\.\d{{3}}|\d{{1,4}}){_SIGN}?(?:[ -]?(?i:{LATIN}|quáter)|-[A-Z])?(?!\w)"
_LETTER = r"[a-zñ](?:\)|\b(?=[,.;]| del? ))"
_PARAGRAPH = r"(?i:apartado|párrafo|inciso|inc\.|numeral|parágrafo|número)"
_DIVISION = r"(?i:capítulos?|títulos?|libros?|secci(?:ón|ones))"
_UNIT = re.compile(
    rf"(?i:art[íi]culos |arts\. ?)(?P<articles>{_NUMBER})"
    rf"|(?i:art[íi]culo |art\. ?)(?P<article>{_NUMBER}|(?i:{'|'.join(SPANISH_ORDINALS)}|único)\b)"
    rf"|(?P<detail>(?<=\.\d)\.(?P<label>\d{{1,2}}){_SIGN}?(?!\w)|(?<=\d)\.? ?(?P<label_>[a-zñ])\)"
    rf"|(?i:fracci(?:ón|ones)) (?P<label__>{ROMAN})\b(?:(?:{_AND}| a ){ROMAN}\b){{0,30}}"
    rf"|(?:regla|ordinal) (?P<label___>\d{{1,2}}){_SIGN}?|in fine\b)"
    rf"|(?:{_PARAGRAPH} |(?<=\d)\.)(?P<paragraph>{_NUMBER})|{_PARAGRAPH}s (?P<paragraphs>{_NUMBER})"
    rf"|{_PARAGRAPH}s? (?P<ordinals>{series(_ORDINAL, _AND)})|(?P<ordinals_>{series(_ORDINAL, _AND)}) {_PARAGRAPH}s?\b"
    rf"|(?:letras?|literal(?:es)?|{_PARAGRAPH}s?) (?P<point>{_LETTER}(?:(?:{_AND}| a ){_LETTER}){{0,30}})"
    rf"|{_DIVISION} (?P<division>{ROMAN}(?: {LATIN})?\b|\d{{1,3}}{_SIGN}?(?!\w)|{_ORDINAL}|(?i:preliminar)\b)"
    rf"|(?i:anexos?) (?P<annex>{ROMAN}\b|\d{{1,3}}\b|[A-Z]\b)"
    rf"|(?P<previous_paragraph>{_PARAGRAPH}s? (?:anterior(?:es)?|precedentes?))"
    rf"|(?P<next_paragraph>{_PARAGRAPH} siguiente)"
    r"|(?P<previous_article>artículo (?:anterior|precedente))|(?P<next_article>artículo siguiente)"
    r"|(?P<this_article>(?:este|presente) (?:artículo|apartado))\b"
    r"|(?:mismo|dicho|citado|ese) (?P<same_article>artículo)\b(?! \d)"
)
_THE = r"(?:el |la |los |las )"
_OF = r"(?:del |de la |de los |de las )"
_JOINT = re.compile(
    r"(?: \([^()\n]{4,120}\)(?=,? (?:del? |y |o |\d)))?"
    r"(?: y (?:siguientes|concordantes|ss\.)|,? ambos inclusive| anterior)?"
    rf"(?:(?P<to> al? (?=\d)| ?[-–] ?(?=\d))|(?P<of>,? (?:ambos |todos(?: ellos)? )?(?:{_OF}|de (?=est|es[ae] |dich)))"
    rf"|(?P<also>,? (?:y/o|y|e|o|u|ni|así como|en relación con) (?:(?:en |de |a )?(?:{_THE}|del |al )(?=art|apart))?)"
    rf"|(?P<comma>, ?(?:{_THE}(?=art))?)| ?)(?:(?:citad|mencionad|referid|vigent)[oae] (?=[A-Z]|artículo \d))?"
)
_QUANTITY = (
    rf"(?!,\d| ?%|/| (?:por ciento|por 100|días|semanas|meses|años|horas|euros|pesos|de (?:{'|'.join(_MONTHS)}))\b)"
)

_NOUN = r"(?i:ley(?: orgánica)?|(?:real )?decreto(?:[- ]ley| legislativo)?|reglamento|código|orden|directiva|estatuto)"
_TYPE = r"(?i:ley(?: orgánica| foral)?|(?:real )?decreto(?:[- ]ley| legislativo| supremo)?)"
_TITLE = (
    r"Constitución(?: Española| Nacional| Política)?\b"
    r"|(?:Código|Ley|Estatuto|Reglamento)(?! Orgánica \d| Foral| N[.º°o]| UE| CE)"
    r"(?:(?: (?:de|del|sobre|para|y|la|el|los|las)){0,3} [A-ZÁÉÍÓÚ][a-záéíóúñ]{2,30}){1,10}"
)
_EUROPEAN = r"(?:Reglamentos?|Directivas?|Decisi(?:ón|ones))(?: Delegad[oa]| de Ejecución| [Mm]arco)?"
_FORMS = ActForms(
    head=re.compile(
        rf"(?:presente|[Ee]st[ae]) (?P<this>{_NOUN}|(?i:constitución|capítulo|título|texto refundido))\b"
        rf"|(?:mism[oa]|dich[oa]|citad[oa]|es[ae]|referid[oa]) (?P<same>{_NOUN})\b(?! (?:de )?[\dA-Z(])"
        rf"|(?P<european>{_EUROPEAN})(?= (?:\((?:UE|CE|Euratom)|UE|CE|\d+/))"
        rf"|(?:[Tt]exto [Rr]efundido {_OF})?(?:(?P<title>{_TITLE})|(?P<type>{_TYPE})\b)"
    ),
    kinds={
        "ley organica": "ley.organica",
        "ley foral": "ley.foral",
        "legislativo": "decreto.legislativo",
        "decreto-ley": "decreto.ley",
        "decreto ley": "decreto.ley",
        "real decreto": "decreto.real",
        **{word: word for word in listed("ley decreto reglamento codigo constitucion estatuto")},
    },
    european={"reglamento": "regulation", "directiva": "directive", "": "decision"},
    particulars=re.compile(
        r"(?: (?:[Nn](?:\.?[º°o]|úm)\.? ?)?(?P<number>\d{1,5})(?:/| de )(?P<serial_year>\d{4})\b)?"
        r"(?:,? de (?P<day>\d\d?) de " + month_pattern(_MONTHS) + r"(?: de (?P<year>\d{4}))?)?"
    ),
    months=_MONTHS,
    subject=re.compile(rf"(?<=\d),? (?:sobre|por (?:el|la) que se \w{{4,12}}) {_THE}?\w{{3,30}}"),
    may_follow=re.compile(r"(?!(?:de|del|la|los|las)$)[a-záéíóú]\w*"),
    abbreviation=re.compile(ABBREVIATION),
    like_an_act=re.compile(
        rf"[A-Z]|(?:\w{{1,30}} ){{0,2}}?(?:{_NOUN}|(?i:texto|tratado|convenio|acuerdo|protocolo|anexo|contrato|norma"
        r"|resolución|ordenanza|constitución|disposición))s?\b"
    ),
    uninflected=lambda title: re.sub(r"^(constitucion) \w+$", r"\1", title),
)

_CHANGES = (
    r"queda(?:n|rán?)? (?:redactad|modificad)[oa]s?|se modifican? (?:en los siguientes|como sigue|de la siguiente)"
    r"|(?:con|tendrán?) la siguiente redacción|se sustituyen? por el texto"
)
GRAMMAR = Grammar(
    trigger=re.compile(
        rf"\b(?=\w)(?:(?i:art(?:[íi]culos? |s?\. ?))\w|{_PARAGRAPH}s? \w"
        r"|(?:letras?|literal(?:es)?) [a-zñ]\)|(?i:fracci(?:ón|ones)) [IVX]"
        rf"|{_DIVISION} \w|(?i:anexos?) [\dA-Z]|{_ORDINAL} (?:párrafo|inciso|apartado)|(?:mismo|dicho|citado) artículo"
        rf"|(?:mism|dich|citad)[oa] {_NOUN}|(?=[A-Z])(?:{_TITLE}|{_EUROPEAN} [(\dUC])|{_TYPE} (?:\d|[Nn][.º°oú]|de \d))"
    ),
    unit=_UNIT,
    joint=_JOINT,
    bare=re.compile(rf"(?P<number>{_NUMBER}){_QUANTITY}"),
    ordinals=SPANISH_ORDINALS | {"primer": "1", "tercer": "3"},
    read_act=_FORMS.read_act,
    read_vague=_FORMS.read_vague,
    act_then_unit=re.compile(r", (?=art)| \((?=art)"),
    amending=re.compile(_CHANGES),
    is_amended=re.compile(rf"(?:[^.;:\n]|\.(?! [A-Z])){{0,400}}?(?:{_CHANGES})"),
    amending_heading=re.compile(rf"(?i:\b(?:modificaci(?:ón|ones) {_OF}|se modifican? {_THE}))"),
    listing=re.compile(rf"siguientes (?:artículos|preceptos|disposiciones) {_OF}$"),
    name_before=re.compile(r"(?:^|\n)(?:\w{1,4}[.)] )?([^\n:.]{1,60}?): (?i:el |la )$"),
    name_after=re.compile(rf"[^.;:\n()]{{0,200}}?[(,] ?en adelante,? [«\"“]?{_THE}?([\w -]{{1,60}}?)[»\"”),]"),
    fillers=frozenset(listed("el la los las de del y sobre por que se para ley real decreto codigo organica")),
    again=re.compile(r"(?:citado|mismo|dicho|mencionado|referido) $"),
    changed_by=re.compile(rf"(?:modificad|redactad|introducid|añadid)[oa]s? por {_THE}$"),
    of_last_act=re.compile(r"(?:\bsus?|\bcuyos?) $"),
)
