"""What a web page has besides the law: menus, banners and footers, and the struck-out words of earlier versions."""

import re
from collections import defaultdict

from lxml import etree

from legalindex.formats.markup import Element, text_of
from legalindex.formats.structure.titles import names_an_act
from legalindex.formats.structure.words import REPEAL_NOTE

_TAGS = ("footer", "aside", "dialog", "label", "textarea", "iframe")
_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "dialog", "menu", "toolbar", "tooltip"})
_NAMES = re.compile(
    r"(?i)(?:^|[\s_-])(?:nav|navbar|navigation|menu|breadcrumbs?|footer|sidebar|cookies?|toolbar|tooltip-?text)(?:$|[\s_-])"
)
_STRUCK = re.compile(r"(?i)text-decoration[^;]*line-through")
_HIDDEN = re.compile(r"(?i)display: ?none")
# A longer hidden text may be an article that a click unfolds.
_LONGEST_HIDDEN_LABEL = 4
# Whatever it is called, an element with more than this share of the page's text may hold the law.
_LARGEST_SHARE = 0.25
# What a screen reader says in place of a number, and the sign that folds an article.
_CONTROLS = re.compile(r"(?i)(?:^|\s)(?:sr-only|visually-?hidden|\w*screen-?reader[\w-]*)(?:$|\s)")
_FOLDS = re.compile(r"(?i)collaps|expand|toggle")
_LONGEST_MENU_ITEM = 30
# A link that stands by itself this often, with the same words, is a button.
_REPEATS_OF_BUTTON = 5


def remove_furniture(root: Element) -> Element:
    """Gives the part of the page that holds the law."""
    whole = _size(root)
    main = next(iter(root.xpath("//main | //*[@role='main']")), None)
    if main is not None and _size(main) > whole / 2:
        root = _with_title(main)
    for button in _buttons(root):
        button.tag = "del"
    for element in list(root.iterdescendants("*")):
        is_aside = _is_hidden_label(element) or _is_list_of_links(element) or _is_footnote_mark(element)
        if is_aside or (_is_named_as_furniture(element) and _size(element) < _LARGEST_SHARE * whole):
            element.tag = "del"
    etree.strip_elements(root, "del", with_tail=False)
    return root


def remove_controls(root: Element) -> None:
    for element in root.iterfind(".//*[@class]"):
        name = element.get("class")
        if _CONTROLS.search(name) or (_FOLDS.search(name) and len(element) == 0 and text_of(element) in ("+", "-")):
            element.tag, element.tail = "del", f" {element.tail or ''}"
    etree.strip_elements(root, "del", with_tail=False)


def remove_struck(root: Element) -> bool:
    """True if any words were struck out. Brazil strikes the º of its numbers, to draw the line under it."""
    struck = [
        *root.iter("s", "strike"),
        *(each for each in root.iterfind(".//*[@style]") if _STRUCK.search(each.get("style"))),
    ]
    struck = [each for each in struck if "".join(each.itertext()).strip() not in ("", "º", "°", "o")]
    for element in struck:
        element.tag = "del"
    etree.strip_elements(root, "del", with_tail=False)
    return bool(struck)


def _with_title(main: Element) -> Element:
    """The title and the preamble may stand above what a page calls its main part."""
    titles = [each for each in main.xpath("preceding::h1") if names_an_act(" ".join(each.itertext()))]
    if not titles or any(names_an_act(text_of(each)) for each in main.xpath("(.//h1)[1]")):
        return main
    around = set(titles[-1].iterancestors())
    return next(each for each in main.iterancestors() if each in around)


def _buttons(root: Element) -> list[Element]:
    """Such as "Back to top" under every article."""
    by_words = defaultdict(list)
    for link in root.iterfind(".//a[@href]"):
        before, parent = link.getprevious(), link.getparent()
        beside = [each.tag for each in (before, link.getnext()) if each is not None]
        if f"{(parent.text if before is None else before.tail) or ''}{link.tail or ''}".strip():
            continue
        alone = set(beside) <= {"br", "p", "div"} and bool(beside or parent.tag in ("p", "div"))
        if alone and re.fullmatch(r"\D{1,30}", words := text_of(link)) and not REPEAL_NOTE.fullmatch(words):
            by_words[words].append(link)
    return [link for links in by_words.values() if len(links) >= _REPEATS_OF_BUTTON for link in links]


def _is_named_as_furniture(element: Element) -> bool:
    names = f"{element.get('class', '')} {element.get('id', '')}"
    named = element.tag in _TAGS or element.get("role") in _ROLES or _NAMES.search(names)
    return bool(named) and element.tag != "body" and element.find(".//h1") is None


def _is_hidden_label(element: Element) -> bool:
    return bool(_HIDDEN.search(element.get("style", ""))) and _size(element) <= _LONGEST_HIDDEN_LABEL


def _is_list_of_links(element: Element) -> bool:
    """A list of contents has nothing but links to places in the page, and a menu nothing but short links."""
    if element.tag not in ("ul", "ol"):
        return False
    links = [
        link for link in element.iterfind(".//a[@href]") if _leads_into_page(link) or _size(link) <= _LONGEST_MENU_ITEM
    ]
    return len(links) >= 3 and sum(map(_size, links)) >= 0.97 * _size(element)


def _is_footnote_mark(element: Element) -> bool:
    """A raised figure that links to a place in the page, or is named as a note."""
    if element.tag == "sup" and re.match(r"(?i)fn|foot|note", element.get("class", "")):
        return True
    if element.tag not in ("a", "sup") or len(element) == 0 or f"{element.text or ''}{element[0].tail or ''}".strip():
        return False
    link, figure = (element, element[0]) if element.tag == "a" else (element[0], element)
    return figure.tag == "sup" and _leads_into_page(link)


def _leads_into_page(link: Element) -> bool:
    return str(link.get("href", "")).startswith(("#", "javascript:"))


def _size(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())
