"""What a web page has besides the law: menus, banners and footers, and the struck-out words of earlier versions."""

import re

from lxml import etree

from legalindex.formats.markup import Element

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


def remove_furniture(root: Element) -> Element:
    """Gives the part of the page that holds the law."""
    whole = _size(root)
    main = next(iter(root.xpath("//main | //*[@role='main']")), None)
    if main is not None and _size(main) > whole / 2:
        root = main
    for element in list(root.iterdescendants("*")):
        is_aside = _is_hidden_label(element) or _is_list_of_contents(element) or _is_footnote_mark(element)
        if is_aside or (_is_named_as_furniture(element) and _size(element) < _LARGEST_SHARE * whole):
            element.tag = "del"
    etree.strip_elements(root, "del", with_tail=False)
    return root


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


def _is_named_as_furniture(element: Element) -> bool:
    names = f"{element.get('class', '')} {element.get('id', '')}"
    named = element.tag in _TAGS or element.get("role") in _ROLES or _NAMES.search(names)
    return bool(named) and element.tag != "body" and element.find(".//h1") is None


def _is_hidden_label(element: Element) -> bool:
    return bool(_HIDDEN.search(element.get("style", ""))) and _size(element) <= _LONGEST_HIDDEN_LABEL


def _is_list_of_contents(element: Element) -> bool:
    """It has nothing but links to places in the page."""
    if element.tag not in ("ul", "ol"):
        return False
    links = [link for link in element.iter("a") if _leads_into_page(link)]
    return len(links) >= 3 and sum(map(_size, links)) >= 0.97 * _size(element)


def _is_footnote_mark(element: Element) -> bool:
    """A raised figure that links to a place in the page."""
    if element.tag != "a" or not _leads_into_page(element) or (element.text or "").strip():
        return False
    return len(element) > 0 and element[0].tag == "sup" and not (element[0].tail or "").strip()


def _leads_into_page(link: Element) -> bool:
    return str(link.get("href", "")).startswith("#")


def _size(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())
