"""English, as written in the Commonwealth, Ireland, the United States and the European Union."""

import re

from legalindex.citations.abbreviations import ABBREVIATION, read_abbreviation
from legalindex.citations.cited import UNNAMED, VAGUE, Act
from legalindex.citations.european import read_european
from legalindex.citations.grammar import SAME, THIS, Grammar, listed
from legalindex.citations.titles import open_title, title_words
from legalindex.numerals import ROMAN

_COUNTING = listed("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")
_ORDINAL = rf"(?i:{'|'.join(_COUNTING)})"
_NUMBER = (
    r"(?:(?:[A-Z]{2} )?\d{1,6}(?:[A-Z]{1,4}\d?|[a-z]{1,3})?(?:\.\d{1,3}[A-Z]?){0,3}"
    rf"|{ROMAN}[A-Z]?(?<!\bI(?= [a-z])))(?![\w/])"
)
_PART_NUMBER = rf"(?:\d{{1,3}}[A-Z]{{0,3}}|{ROMAN}[A-Z]?|[A-Z]|(?i:one|two|three|four|five|six|seven|eight|nine|ten))\b"
_DIGITS = r"\d{1,3}[A-Za-z]{0,3}"
_LETTERS = r"(?:[a-z]{1,2}|[A-Z]{1,2}|[ivx]{3,5}|[IVX]{3,5})"
_DEEPER = rf"(?:\((?:{_DIGITS}|{_LETTERS})\)){{0,6}}"
_SINGLE = r"[Ss]ection|[Aa]rticle|[Rr]egulation|[Rr]ule|[Cc]lause"
_BELOW = (
    r"[Ss]ub-?(?i:section|article|regulation|rule|clause|paragraph)|[Pp]aragraph|[Cc]lause|[Ss]ection|[Pp]oint|[Ii]tem"
)
_DIVISION = r"[Cc]hapter|(?:[Ss]ub-?)?[Pp]art|(?:[Ss]ub)?[Tt]itle|(?:[Ss]ub)?[Dd]ivision|[Ss]ubchapter"
_ANNEX = r"[Ss]chedules?|Annex(?:es|ures?)?|Appendix"
_UNIT = re.compile(
    rf"(?:(?:{_SINGLE})s |ss\.? ?|§§ ?|[Aa]rts\.? )(?P<articles>{_NUMBER})"
    rf"|(?:(?:{_SINGLE}) ?|(?:s|[Ss]ec|[Aa]rt|[Rr]eg)(?:\. ?| )|§ ?|(?<=[CR] )|(?<=[CR]\. ))(?P<article>{_NUMBER})"
    rf"|(?:(?:{_BELOW})s? ?)?\((?P<paragraph>{_DIGITS})\){_DEEPER}"
    rf"|(?:[Pp]aragraph|[Ss]ub-?(?i:section|article)) (?P<paragraph_>{_DIGITS})\b"
    rf"|(?:[Pp]aragraph|[Ss]ub-?(?i:section|article))s (?P<paragraphs>{_DIGITS})\b"
    rf"|(?:(?:{_BELOW})s? ?)?\((?P<point>{_LETTERS})\){_DEEPER}"
    rf"|(?P<ordinals>{_ORDINAL}) paragraph\b|(?P<detail>{_ORDINAL} (?:subparagraph|sentence|indent)\b"
    r"|points? (?P<label>\d{1,3})\b)"
    rf"|(?:{_DIVISION})s? (?P<division>{_PART_NUMBER})(?!,? (?:of the )?(?:United States Code|Code of Federal))"
    rf"|(?:{_ANNEX}) (?P<annex>{_PART_NUMBER})|(?P<annex_>{_ORDINAL}) Schedule\b|(?<=he )(?P<annex__>Schedule|Annex)\b"
    r"|(?:last |immediately )?(?:preceding|previous|foregoing) "
    r"(?:(?P<previous_paragraph>sub-?section|paragraph|clause)|(?P<previous_article>section|[Aa]rticle))\b(?! [\d(])"
    r"|next (?:following |succeeding )?(?:(?P<next_paragraph>sub-?section|paragraph)"
    r"|(?P<next_article>section|[Aa]rticle))\b"
    r"|(?P<this_article>this (?:[Ss]ection|[Aa]rticle|regulation|rule|clause|subsection|paragraph))\b"
    r"|(?:that|such|said) (?:(?P<same_article>section|[Aa]rticle)|(?P<same_paragraph>sub-?section))\b(?! [\d(])"
)
_JOINT = re.compile(
    r"(?: \((?=[^()\n]{6})(?:[^()\n]|\(\w{1,4}\)){6,240}\)(?=,? (?:of|and|or|to|\d)))?(?:,? inclusive| above| below)?"
    r"(?:(?P<to> (?:to|through) (?=[\d(]|[IVX]+\b|[Ss]ection|Article)|[-–](?=[\d(]))|(?P<also_> of, (?:and|or) )"
    r"|(?P<of>,? of,? | to,? (?=th(?:at|is|ese) [A-Z]|the (?:[\w(),-]{1,30} ){0,12}?(?:Act|Regulations?|Directive)\b))"
    r"|(?P<also>,? (?:and/or|and|or|nor) )|(?P<comma>, ?)| ?)(?:the )?"
)
_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_QUANTITY = (
    rf"(?!,\d{{3}}| ?%| (?:per ?cent|(?:working |clear )?days?|weeks?|months?|years?|hours?|or more|{_MONTH})\b)"
)

_NOUN = r"(?:Act|Regulations|Rules|Order|Ordinance|Code|By-?[Ll]aws?|Measure|Decree|Proclamation|Law)"
_OPENERS = (
    r"(?:The|This|That|These|Those|Any|An?|In|If|Under|For|Subject|Despite|Such|Section|Part|Schedule|Every|No|Where)"
)
_WORD = r"\(?(?:[A-Z][\w'-]{0,30}\.?|No\.? ?\d{1,3}|etc\.?)\)?[,:]?"
_LINKING = r"\(?(?:of(?: the)?|and(?: other)?|for|on|in|to|from|against|at|with|&)"
_YEAR = r"(?:,? (?:of )?\(?(?:1[6-9]|20)\d\d\b(?:(?<=\(\d{4})\))?)"
# "Criminal Law (Amendment) Act" and "Companies Act Repeal Act" do not end at their first noun.
_TITLE_NOUN = rf"(?:Act\b(?! (?:Amendment|Repeal)\b)|(?!Act){_NOUN}\b(?! (?:(?:{_WORD}|and|of) ){{0,8}}?Act\b))"
_TITLE = rf"(?!{_OPENERS}\b){_WORD}(?<!\.) (?:(?:{_WORD}|{_LINKING}) ){{0,16}}?{_TITLE_NOUN}"
_SERIAL = r"(?:Act )?(?:No\.? ?)?(\d{1,4}) of (\d{4})"
_ACT = re.compile(
    r"(?P<this>[Tt]h(?:is|ese) (?:Act|Regulations?|Rules|Order|Ordinance|Code|[Bb]y-?[Ll]aws?|Constitution|Directive"
    r"|Decision|Law|Part|Chapter|[Tt]itle|subtitle|subpart|division))\b"
    rf"|(?:that|those|such|(?:the )?(?:said|same)) (?P<same>{_NOUN}|Regulation|Directive|Decision|title)\b(?! \(?[\dE])"
    r"|(?:(?:Council|Commission|Implementing|Delegated|Framework) ){0,3}(?P<european>Regulation|Directive|Decision)s?"
    r"(?= (?:\(E|E[EUC]|No|\d+/))"
    r"|(?:Public Law|Pub\. ?L\.) (?:No\. )?(?P<public_law>\d{2,3}[-–]\d{1,4})"
    r"|(?P<statutes>\d{1,3} Stat\. \d{1,5})(?:, chapter \d{1,4})?"
    r"|(?P<federal>\d{1,2}) (?:U\.S\.C\.?|USC\b|C\.?F\.?R\b\.?)"
    r"|[Tt]itle (?P<federal_>\d{1,2}),? (?:of the )?(?:United States Code|Code of Federal Regulations)"
    # A section is "of title 42" only in the United States Code, whose sections are numbered within their title.
    r"|(?<=[\d)a-z] of )title (?P<federal__>\d{1,2})\b(?! of)"
    r"|S\.? ?I\.? (?P<instrument>\d{4}/\d{1,4})"
    r"|(?P<serial>Act,? (?:No\.? ?)?\d{1,4} of \d{4})"
    rf"|(?:[Tt]he )?(?P<short>(?:(?:\d{{4}}|[Pp]rincipal) {_NOUN}\b|{_NOUN} of \d{{4}}))"
    r"|(?:[Tt]he )?(?P<constitution>Constitution\b(?! Act)"
    rf"(?: of (?:the )?(?:[A-Z]\w{{1,20}}(?: of| and)? ){{0,5}}[A-Z]\w{{1,20}})?{_YEAR}?)"
    rf"|(?:[Tt]he )?(?P<titled>{_TITLE}(?: \((?:Northern Ireland|Scotland)\))?(?:,? {_SERIAL}|{_YEAR})?)"
)

_TITLED_SERIAL = re.compile(rf",? {_SERIAL}$")
_BRACKETED_SERIAL = re.compile(rf" \((?:{_SERIAL}|c\. ?\d{{1,3}}|S\.I\. \d{{4}}/\d{{1,4}}|\d{{4}} No \d{{1,3}})\)")
_CAPITALS = re.compile(r"(?:[A-Z][\w-]{0,30})(?: (?:(?:of|on|the|for|and) ){0,2}[A-Z][\w-]{0,30}){0,12}")
_ABBREVIATION = re.compile(rf"{ABBREVIATION}(?: \d{{4}}\b)?")
_MAY_FOLLOW = re.compile(r"[a-z]+")
# "a notice under section 5 of a change" goes on with the sentence, while "clause 5 of the deed" names something else.
_LIKE_AN_ACT = re.compile(
    r"[A-Z]|(?:[\w-]{1,30} ){0,3}?(?:Act|enactment|agreement|contract|deed|lease|code|constitution|rules|regulations"
    r"|order|bylaws?|by-laws?|schedule|licen[cs]e|treaty|convention|directive|scheme|law|statute|form|principle)\b"
)


def _read_act(text: str, start: int, own_title: str) -> tuple[Act, int] | None:
    match = _ACT.match(text, start)
    if not match:
        return None
    form, end = match.lastgroup or "", match.end()
    label = match[form]
    if form == "this" or (form == "constitution" and label == "Constitution" and "constitution" in own_title[:60]):
        return Act(THIS), end
    if form == "same":
        return Act(SAME, title=label.lower()), end
    if form == "european":
        return read_european(label.lower(), text, start, end)
    if form.startswith("federal"):
        code = "Code of Federal Regulations" if "F" in match[0] else "United States Code"
        return Act(title=title_words(f"title {label} {code}"), label=f"Title {label}, {code}"), end
    if form in ("public_law", "instrument"):
        first, number = re.split("[-–/]", label)
        return Act(form, number, first, label=match[0]), end
    if form == "serial":
        number, year = re.findall(r"\d+", label)
        return Act("act", number, year, label=label), end
    if form == "short":
        return Act(VAGUE, title=title_words(label), label=label), end
    serial = _TITLED_SERIAL.search(label)
    title = title_words(f"{label[: serial.start()]} {serial[2]}" if serial else label)
    if not serial and (serial := _BRACKETED_SERIAL.match(text, end)):
        end = serial.end()
    if serial and serial[1]:
        return Act("act", serial[1], serial[2], title=title, label=label), end
    # Without a year, "Compliance Order" or "Building Code" is as likely a thing as an act.
    if form == "titled" and not label.endswith(("Act", ")")) and not label[-1].isdigit():
        return None
    return Act(title=re.sub(r" of (?=\d{4}$)", " ", title), label=label), end


def _read_vague(text: str, start: int, after_of: bool) -> tuple[Act, int] | None:
    if short := read_abbreviation(_ABBREVIATION, text, start):
        return short
    if text.startswith(("thereof", "thereto"), start):
        return Act(SAME), start + 7
    if not after_of or not _LIKE_AN_ACT.match(text, start):
        return None
    if name := _CAPITALS.match(text, start):
        return Act(VAGUE, title=open_title(text, start, name.end(), _MAY_FOLLOW, 2), label=name[0]), name.end()
    return UNNAMED, start


_CHANGES = (
    r"(?:is|are|shall be) (?:hereby |further |consequentially |each ){0,2}amended|[Ss]ubstitute\b|insert\b|omit\b"
)
_REMOVES = r"(?:is|are) (?:hereby )?(?:repealed(?= and|\.)|replaced|deleted)"
GRAMMAR = Grammar(
    trigger=re.compile(
        rf"§|\b(?=\w)(?:(?:{_SINGLE}|{_BELOW})s? ?[\d(A-Z]|(?:{_DIVISION})s? [\dA-Z]|{_ANNEX}"
        r"|(?<![.'])(?:ss?|[Ss]ec|[Aa]rts?|[Rr]eg)(?:\. ?| )\d|(?:last )?(?:preceding|previous|foregoing|next) [sapcfA]"
        r"|th(?:at|ose) (?:section|subsection|[AROCD])|such (?:section|Act|title)|said [sA]"
        r"|(?:[Ff]i(?:rst|fth)|[Ss](?:econd|ixth|eventh)|[Tt](?:hird|enth|welfth)|[Ff]ourth|[Ee](?:ighth|leventh)"
        r"|Ninth) (?:Schedule|paragraph)"
        r"|\d{1,4} (?:U\.?S\.?C|C\.?F\.?R|Stat\.|Act\b|Regulations\b|Order\b)|principal [AR]"
        r"|(?=[A-Z])(?:Pub|S\.? ?I\b|Act,? (?:No|\d|of \d)|Constitution\b"
        r"|(?:Council|Commission|Implementing|Delegated) [RDIF]"
        rf"|(?:Regulation|Directive|Decision)s? (?:\(E|E[EUC]|No|\d)|{_TITLE}))"
    ),
    unit=_UNIT,
    joint=_JOINT,
    bare=re.compile(rf"(?P<number>{_NUMBER}){_QUANTITY}"),
    ordinals={word: str(n) for n, word in enumerate(_COUNTING, 1)},
    read_act=_read_act,
    read_vague=_read_vague,
    act_then_unit=re.compile(
        r"(?<=\d),? (?=ss?\.? ?\d)|(?<=[CR.]) (?=§|\d)|, (?=section \w{1,8}(?:\(\w{1,4}\)){0,4}(?:[.;:)\n]|$))"
    ),
    amending=re.compile(rf"{_CHANGES}|{_REMOVES}|(?:is|are) inserted"),
    is_amended=re.compile(
        r"(?: ?\((?:[^()\n]|\(\w{1,4}\)){1,200}\))?(?:,[^.;:\n]{0,150}?)?,? "
        rf"(?:(?:for [^\n]{{1,200}}?)?(?:{_CHANGES})|{_REMOVES})"
    ),
    amending_heading=re.compile(r"\b(?:[Aa]mendments? (?:to|of)|amending|amends) (?:the )?"),
    listing=re.compile(r"(?:following (?:\w+ ){1,3}(?:of|in)|(?:^|\n|\) )In) (?:the )?$"),
    name_before=re.compile(r"(?:^|\n|[“\"‘])(?:[Tt]he )?([^\n“”\"‘]{1,60}?)[”\"']? means (?:the )?$"),
    name_after=re.compile(
        r"(?: ?\([^()\n]{1,40}\))?,? \((?:[^()\n]{0,60}?(?:referred to as|called) [“\"‘']?"
        r"|(?:hereinafter |the )?[“\"‘']"
        r"|(?=the principal|[A-Z]{3,8}\)))(?:the )?[“\"‘']?([\w -]{1,60})[”\"']?\)"
    ),
    fillers=frozenset(listed("the of and for on in to act title")),
    own_name=("be cited as", re.compile(r"Th(?:is|ese) \w+ may be cited as (?:the )?[“\"]?([^\n”\"]{3,200}?\d{4})")),
    announcing=re.compile(r"\bamends? (?:the )?$"),
    principal="principal act",
)
