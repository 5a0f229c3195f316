"""Words that say nothing about a subject: articles, pronouns, prepositions, auxiliaries and question words.

The published lists for general text also hold "act", "bill", "case" and "order", which a lawyer searches for.
"""

import re

from classifier.words import base_language, fold

_LISTS = {
    "en": """a about after all also am an and any anyone are as at be because been before being between both but by can
        could did do does doing each either else for from get gets had has have having he her here him his how i if in
        into is it its just many may me might much must my no nor not of on or other our out over s shall she should
        so some someone such t than that the their them then there these they this those through to too under up upon
        us very was we were what when where whether which while who whom whose why with would you your""",
    "nl": """aan al als bij daar dan dat de deze die dit door dus een en er geen haar had heb hebben heeft hem het hij
        hoe hun ik in is je kan kunnen maar mag me met mij mijn moet moeten mogen na naar niet nog of om onder ons ook
        op over te tegen ten ter tot u uit uw van voor waar waarom wanneer was wat we welk welke werd wie wij word
        worden wordt zal ze zich zij zijn zo zou""",
    "de": """aber als am an auch auf aus bei bin bis da darf das dass dem den der des die dies diese dieser dieses du
        durch dürfen ein eine einem einen einer eines er es für gegen gibt haben hat ich ihr ihre im in ist kann kein
        keine können man mein meine mich mir mit muss müssen nach nicht ob oder sein seine sich sie sind so soll über
        um und uns unter vom von vor wann war warum was welche welcher welches wenn wer werden wie wir wird wo zu zum
        zur""",
    "fr": """a à au aux avec c ce ces cet cette comment d dans de des doit doivent du elle elles en est et être il ils j
        je l la le les leur leurs lui m ma me mes mon n ne ni nous on ont ou où par pas peut peuvent pour pourquoi puis
        qu quand que quel quelle quelles quels qui quoi s sa se ses si son sont sur t un une vous y""",
    "it": """a ad agli ai al all alla alle allo che chi ci come con cosa cui d da dal dall dalla dalle dai degli dei del
        dell della delle dello deve devono di dove e è ed essere gli ha hanno i il in io l la le lo ma mi mia mio ne
        negli nei nel nell nella nelle non o per perché posso possono può qual quale quali quando questa questo se si
        sono su sua sui sul sull sulla sulle suo tra un una uno""",
    "es": """a al como cómo con cual cuál cuáles cuando cuándo de debe deben del donde dónde e el él en entre es esta
        este ha han hay la las le lo los me mi ni no o para pero por puede pueden puedo que qué quien quién se ser si
        sobre son su sus u un una y yo""",
    "pt": """a à ao aos as às com como da das de deve devem do dos e é ela ele em entre esta este eu há me meu minha na
        não nas no nos o onde os ou para pela pelo pode podem por posso quais qual quando que quem são se ser seu sobre
        sua tem um uma""",
}
_STOP_WORDS = {language: frozenset(fold(words).split()) for language, words in _LISTS.items()}
# What one provision says to point to another. These may help to rank, but mean nothing in a scope note.
_CITATION_WORDS = {
    "en": "article articles section sections subsection subsections paragraph paragraphs subparagraph referred",
    "nl": """artikel artikelen lid leden onderdeel onderdelen bedoeld bedoelde eerste tweede derde vierde vijfde zesde
        zevende achtste negende tiende""",
    "de": "artikel art absatz absätze abs satz nummer nr buchstabe",
    "fr": "article articles alinéa alinéas paragraphe visé visée visés visées",
    "it": "articolo articoli art comma commi lettera lettere bis ter quater",
    "es": "artículo artículos apartado apartados párrafo letra",
    "pt": "artigo artigos alínea alíneas parágrafo",
}
_ROMAN_NUMERAL = re.compile("x{0,3}(ix|iv|v?i{0,3})")


def is_stop_word(word: str, language: str) -> bool:
    """False in a language without a list, where a word's frequency alone has to tell."""
    return fold(word) in _STOP_WORDS.get(base_language(language), ())


def is_citation_word(word: str, language: str) -> bool:
    listed = fold(_CITATION_WORDS.get(base_language(language), "")).split()
    return fold(word) in listed or bool(_ROMAN_NUMERAL.fullmatch(fold(word)))


def stop_words_of(language: str) -> list[str]:
    return _LISTS.get(base_language(language), "").split()
