"""Tells a note that stands in a repealed article's place, such as "[Repealed]", from a rule that repeals something."""

import re

from legalindex.formats.parsed import Provision

LONGEST_NOTE = 400
# What a note may call the article, before its number or range of numbers.
_SUBJECT = (
    r"this|the|former|il|presente?|le|dit|art(?:ikel(?:e?n)?|ic(?:les?|ol[oi]|olul)|[ií]culos?|igos?|t|s)?"
    r"|s(?:ections?|ecs?|s)?|reg(?:ulations?|s)?|rules?|r|para(?:graphs?)?|sch(?:edules?)?|annexe?|allegato|bijlage"
    r"|anlage|comma|provvedimento|xxxx|стат(?:ья|ьи|тю|тя|ті)|άρθρο"
)
_RANGE = r"to|and|through|bis|und|tot|en|met|t/m|e|da|a|al|à|et|y|ter|quater|[a-z]+ies|[ivxlc]+"
_REPEALED = (
    r"repealed|revoked|deleted|omitted|abrogated|rescinded|spent|expired|reserved|no longer in force"
    r"|vervallen|ingetrokken|opgeheven|geschrapt|gereserveerd|aufgehoben|weggefallen|entfallen|gestrichen|außer kraft"
    r"|abrogat[oaieă]?|soppress[oaie]|non più previsto|(?:abrog|supprim)ée?s?"
    r"|(?:derogad|suprimid|revogad|vetad)[oa]s?|sin contenido|derogat"
    r"|(?:har )?upphäv(?:d|t|ts)|opp?h[eæ]vet|oppheva|(?:on )?kumottu|kehtetu|izslēgts|zaudējis spēku|neteko galios"
    r"|(?:uchylon|skreślon)[yae]|zrušen[ýáéao]?|hatályon kívül helyezve|mülga|καταργ(?:ήθηκε|είται)"
    r"|утратил[аои]? силу|исключена?|виключен[оа]|втратила? чинність|ملغاة|ملغى|[删刪]除|削除|삭제"
)
# The words with which a note goes on to say by what, or from when.
_BY = (
    r"by|per|on|with|from|as (?:from|of|at)|w\.e\.f|vide|see|door|bij|m\.i\.v|met|da|dal|dall[aoe]?|con|par|le"
    r"|à compter|durch|mit|gem(?:äß)?|vom|por|pel[oa]|prin|genom|g|ved|l:lla|ar|nuo|przez|с|на підставі|згідно|με"
)
_NOTE = re.compile(
    rf"(?:[\W_]|(?>\d+[a-z]{{0,2}}\b|(?:{_SUBJECT}|{_RANGE})\b))*?(?:{_REPEALED})\b"
    rf"(?:\W*|\W+(?P<by>(?:{_BY})\b.*)|\s*(?P<source>[^\w\s].*|\d.*))",
    re.I,
)
# Normattiva's wording where a later act has repealed an article a second time.
_CONFIRMED = re.compile(r"\(\(.*ABROGAZIONE DEL PRESENTE ARTICOLO\)\).{0,20}")
_WORD = re.compile(r"[^\W\d_]")
_LOWER_CASE_RUN = re.compile(r"(?:\b[^\W\d_A-Z]+ +){3}")


def is_repeal_note(provision: Provision) -> bool:
    """Whether all that it says is something like "[S. 6 repealed by Act 5 of 2024.]" or "§§ 2 bis 4 (weggefallen)"."""
    if len(provision.text) > LONGEST_NOTE:
        return False
    text = provision.text if _WORD.search(provision.text) else provision.heading[:LONGEST_NOTE]
    if text[:1] in "[(" and not re.search(r"[\])]", text.partition("\n")[0]):
        # A note that runs over several lines.
        text = text.replace("\n", " ")
    lines = [line.strip() for line in text.splitlines() if _WORD.search(line)]
    return bool(lines) and all(map(_is_note, lines))


def _is_note(line: str) -> bool:
    if (note := _NOTE.fullmatch(line)) is None:
        return bool(_CONFIRMED.fullmatch(line))
    if source := note["source"]:
        # A reference to the repealing act, and not the next paragraph or a list of acts that are repealed.
        return bool(re.search(r"\d", source)) and not _LOWER_CASE_RUN.search(source)
    return not _LOWER_CASE_RUN.search((note["by"] or "").partition("]")[2])
