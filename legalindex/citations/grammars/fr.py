"""French, as written in France, Belgium, Luxembourg, Switzerland and the European Union."""

import re

from legalindex.citations.abbreviations import NUMBERED_ABBREVIATION
from legalindex.citations.forms import ActForms, month_pattern
from legalindex.citations.grammar import Grammar, listed
from legalindex.citations.numbers import LATIN, series
from legalindex.numerals import ROMAN

_MONTHS = listed("janvier février mars avril mai juin juillet août septembre octobre novembre décembre")
_COUNTING = listed("premier deuxième troisième quatrième cinquième sixième septième huitième neuvième dixième")
_ORDINAL = rf"(?:(?i:{'|'.join(_COUNTING)}|première|seconde?|(?:avant-)?derni(?:er|ère))|\d\d?(?:e|ère|re|er|ème))\b"
_AND = r"(?:,? (?:et|ou|à) |, )"
# A hyphen is part of the number, as in "L. 111-1": a range has "à".
_NUMBER = (
    rf"(?:(?:(?:LO|[LRDA])\.? ?\*{{0,2}} ?|{ROMAN}\.)?\d{{1,4}}(?:er\b)?(?:[-./:]\d{{1,4}}){{0,4}}"
    rf"(?: ?{LATIN}(?: [A-K]\b(?!['.]))?|[a-z](?:{LATIN})?)?|premier)(?![\w°])"
)
_PART = rf"\d{{1,3}}(?:er)?(?: ?{LATIN}|[a-z])?(?:/\d)?(?![\w°])"
_LETTER = rf"[a-z](?:{LATIN})?\b(?!')\)?"
_ITEM = rf"\d{{1,3}}(?:{LATIN}|[a-z])?(?:\.\d{{1,2}}){{0,3}}\b\)?"
_DIVISION = r"(?i:chapitres?|chap\.|titres?|livres?|(?:sous-)?sections?|partie)"
_UNIT = re.compile(
    rf"(?:[Aa]rticles |(?<!['’])art\. ?)(?P<articles>{_NUMBER})"
    rf"|(?:[Aa]rticle |[Aa]rt\. ?|[Aa]rt )(?P<article>{_NUMBER}|{ROMAN}\b|unique\b)"
    # A comma closes a list of paragraphs: the 14 of "art. 13, al. 2, et 14" is an article.
    rf"|(?:[Aa]linéa |[Pp]aragraphe |(?:al|par)\. ?(?={_PART}, (?:et|ou|ainsi) ))(?P<paragraph>{_PART})"
    rf"|(?:[Aa]linéas |[Pp]aragraphes |(?:[Aa]l|par)\. ?)(?P<paragraphs>{_PART})"
    # In Belgium an "alinéa" is a part of a §.
    rf"|§§? ?(?P<sign>{_PART})(?:, alinéas? {_PART}(?: (?:et|à) {_PART})?)?"
    rf"|(?P<ordinals>{series(_ORDINAL, _AND)}) (?:alinéas?\b|al\.)"
    rf"|(?:let\. ?|lettres? |points? (?=[a-z]\)))(?P<point>{_LETTER}(?:{_AND}{_LETTER}){{0,30}})"
    rf"|(?P<point_>\d{{1,3}})°(?: ?{LATIN})?(?:{_AND}\d{{1,3}}°){{0,30}}"
    rf"|(?P<detail>(?:ch\. ?|chiffres? |points? )(?P<label>{_ITEM})(?:(?:, | (?:et|ou|à) ){_ITEM}(?!, al)){{0,30}}"
    rf"|(?P<label_>[a-z]|[ivx]{{2,4}})\)|{series(_ORDINAL, _AND)} (?:phrases?|tirets?|partie)\b"
    r"|phrase (?:introductive|\d)\b|in fine\b)"
    rf"|{_DIVISION} (?P<division>(?:\d{{1,3}}(?:er|[a-z])?|Ier|{ROMAN})(?: ?{LATIN})?\b)"
    rf"|[Aa]nnexes? (?P<annex>\d{{1,3}}[a-z]?(?:\.\d{{1,2}})?\b|{ROMAN}\b|[A-Z]\b(?!'))"
    r"|(?P<previous_paragraph>alinéas? (?:précédents?|qui précèden?t?)|précédent alinéa)"
    r"|(?P<next_paragraph>alinéa (?:suivant|qui suit))"
    r"|(?P<previous_article>article (?:précédent|qui précède)|précédent article)|(?P<next_article>article suivant)"
    r"|(?P<this_article>présent (?:article|alinéa|paragraphe))\b"
    r"|(?:même|cet|dudit|ledit|audit) (?P<same_article>article)\b(?! (?:[LRD]\.? ?)?\d)"
)
_THE = r"(?:l' ?|les? |la )"
_OF = r"(?:de l' ?|de la |du |des )"
_JOINT = re.compile(
    r"(?: \([^()\n]{4,120}\)(?=,? (?:d[eu]|et |ou |\d|[A-Z]\w{0,8}[A-Z])))?"
    r"(?:,? (?:et suivants?\b|et s\.|ss\b\.?(?= )|ci-dessus|ci-après|ci-dessous|inclus\b|nouveau\b|ancien\b))?"
    r"(?:(?P<to> à (?=(?:[LRD]\.? ?\*? ?)?\d)| ?– ?(?=\d))"
    rf"|(?P<of>,? (?:{_OF}|de (?=ce|ladite)|(?=dudit )))"
    r"|(?P<also>,? (?:et/ou|et|ou|ni|ainsi que|ainsi qu'|en relation avec) ?"
    rf"(?:(?:{_THE}|{_OF}|(?:à|par) l'|aux? )(?=a[lnr]|par|§))?)"
    rf"|(?P<comma> ?, ?(?:{_THE}(?=art))?)| {{0,2}})"
)
_QUANTITY = rf"(?!,\d| ?%| (?:pour cent|jours|semaines|mois|ans|heures|francs|euros|{'|'.join(_MONTHS)})\b)"

_NOUN = r"(?i:loi|décret|ordonnance|arrêté|règlement|code|directive|constitution|convention|accord|traité)"
_TYPE = (
    r"(?i:loi(?: fédérale| organique| spéciale| constitutionnelle|-programme)?|décret(?:-loi)?|ordonnance|règlement"
    r"(?: grand-ducal)?|arrêté(?: royal| ministériel| fédéral| du gouvernement(?: \w{4,12})?)?|convention|accord)|LF|O"
)
_TITLE = (
    r"Constitution(?: fédérale)?\b|constitution fédérale\b|[Cc]ode (?:général (?=de))?"
    r"(?:civil|pénal(?: militaire)?|judiciaire|électoral|rural|forestier|de procédure (?:civile|pénale))(?: suisse)?\b"
    r"|Code\b(?= d[eu']| général)|code\b(?= (?:général|du travail|de commerce|des obligations|de (?:la |l')\w{4}))"
)
_EUROPEAN = r"(?i:règlements?|directives?|décisions?(?:-cadre)?)(?: délégué| d'exécution)?"
_FORMS = ActForms(
    head=re.compile(
        rf"présente? (?P<this>{_NOUN}|chapitre|titre|livre|section)\b"
        r"|(?:même|cette|ce|cet|ladite|ledit|dudit|audit) "
        rf"(?P<same>{_NOUN})\b(?! du \d| n[°o]| \(?[\dUC])"
        rf"|(?P<european>{_EUROPEAN})(?= (?:\((?:UE|CE|Euratom)|UE|CE|(?:n[°o] ?)?\d+/))"
        rf"|(?P<title>{_TITLE})|(?P<type>{_TYPE})\b"
    ),
    kinds={
        "arrete royal": "arrete.royal",
        "arrete ministeriel": "arrete.ministeriel",
        "decret-loi": "decret.loi",
        **{word: word for word in listed("loi decret ordonnance arrete reglement code constitution convention accord")},
        "directive": "directive",
        "traite": "traite",
        "lf": "loi",
        "o": "ordonnance",
    },
    european={"reglement": "regulation", "directive": "directive", "": "decision"},
    particulars=re.compile(
        r"(?: n[°ºo] ?(?P<serial_year>\d{4}|\d\d)-(?P<number>\d{1,5}))?"
        r"(?:(?: (?:du |de l'|de la )[A-Z][\w-]{1,30})?(?: modifiée?| \([IV]{1,3}\))? du (?P<day>\d\d?)(?:er)? "
        + month_pattern(_MONTHS)
        + r" (?P<year>\d{4}))?"
    ),
    months=_MONTHS,
    subject=re.compile(
        rf" (?:(?:sur|concernant|portant|fixant|instituant|régissant|modifiant|contre) {_THE}?"
        r"|relati(?:f|ve) (?:à l'|à la |aux? |à )"
        rf"|(?<=[Cc]ode )(?:général )?(?:{_OF}|de |d'))\w{{3,30}}"
    ),
    may_follow=re.compile(r"(?!(?:de|du|des|d|l|la)$)\w+"),
    abbreviation=re.compile(rf"{NUMBERED_ABBREVIATION}|[Cc]st\b\.?|[Cc]\. ?(?:civ|pén|com|jud|trav)\.|L(?=\))"),
    like_an_act=re.compile(
        rf"(?:[\w-]{{1,30}} ){{0,2}}?(?:{_NOUN}|(?i:annexe|protocole|statut|charte|contrat|concordat|décision|pacte"
        r"|circulaire|tarif|cahier|acte|appendice|livre|disposition))s?\b|[A-Z]"
    ),
    uninflected=lambda title: title.removesuffix(" suisse"),
)

_CHANGES = (
    r"(?:est|sont) (?:ainsi (?:modifi|rédig|complét)é|modifiée?s? comme suit|(?:remplac|complét)ée?s? (?:par (?:les? "
    r"(?:mots?|dispositions? suiv|texte)|ce qui suit|la disposition|une? (?:alinéa|paragraphe|phrase))|comme suit))"
    r"|il est (?:inséré|ajouté)|modifications suivantes sont apportées"
)
GRAMMAR = Grammar(
    trigger=re.compile(
        r"(?<=[^\n])§|\b(?=\w)(?:[Aa]rt(?:icles?|\.)? ?(?:[\dLRDAIVX]|pr|suiv|qui|unique)|[Aa]l(?:inéas?|\.) ?[\dpsq]"
        rf"|[Pp]ar(?:agraphes?|\.) ?\d|let\. ?[a-z]\b|\d{{1,3}}° (?:de l'art|du |et \d|à \d)|{_DIVISION} [\dIVX]"
        rf"|[Aa]nnexes? [\dA-Z]|{_ORDINAL}(?: al| et |, )|précédent a[lr]|(?:même|cet|dudit|ledit|audit) article"
        rf"|(?:même|ladite|ledit|dudit|audit) {_NOUN}|{_TITLE}|{_EUROPEAN} [(\dUCn]"
        rf"|(?:{_TYPE}) (?:n[°ºo]|d[eu] |sur |relati|concernant|portant))"
    ),
    unit=_UNIT,
    joint=_JOINT,
    bare=re.compile(rf"(?P<number>{_NUMBER}){_QUANTITY}"),
    ordinals={word: str(n) for n, word in enumerate(_COUNTING, 1)}
    | {f"{n}{ending}": str(n) for n in range(1, 20) for ending in ("e", "er", "ème")}
    | {"second": "2"},
    read_act=_FORMS.read_act,
    read_vague=_FORMS.read_vague,
    act_then_unit=re.compile(r", (?=art)| \((?=art)"),
    amending=re.compile(rf"{_CHANGES}|(?:est|sont) abrogée?s?\.(?:\n|$)"),
    is_amended=re.compile(rf"(?:[^.;:\n]|\.(?! [A-Z])){{0,400}}?(?:{_CHANGES})"),
    amending_heading=re.compile(rf"(?i:\b(?:modifications? (?:{_OF}|à la |au )|modifiant {_THE}))"),
    listing=re.compile(rf"(?:articles|dispositions) suivante?s {_OF}$"),
    name_before=re.compile(rf"(?:^|\n)(?:\w{{1,2}}[.°)] )?«? ?{_THE}?([^\n:.«»]{{1,60}}?) ?»? ?: {_THE}$"),
    name_after=re.compile(
        r"[^.;:\n()]{0,200}?(?:[(,] ?(?:dénommée? )?ci-après(?: dénommée?)?[ :]{1,3}"
        r"|\((?=loi\)|[A-Z][\w-]{0,12}[A-Z]\w{0,8}\)))"
        rf"[«\"]? ?{_THE}?([\w -]{{1,60}}?) ?[»\"),]"
    ),
    fillers=frozenset(
        listed(
            "le la les l de du des d et sur pour dans aux au loi federal federale decret ordonnance "
            "arrete royal ministeriel "
            "reglement relative relatif concernant portant"
        )
    ),
    again=re.compile(r"(?:même|dudit|ledit|audit|cet) $"),
    changed_by=re.compile(rf"(?:modifié|remplacé|inséré|abrogé|rétabli)e?s? (?:en dernier lieu )?par {_THE}$"),
    of_last_act=re.compile(r"(?:\bson|\bses|notamment (?:l'|les)|\bdont (?:l'|les)) ?$"),
)
