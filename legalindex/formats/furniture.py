"""What a web page has besides the law: menus, banners and footers, and the struck-out words of earlier versions."""

import re

from lxml import etree

from legalindex.formats.markup import Element

_TAGS = ("footer", "aside", "dialog", "label", "textarea", "iframe")
_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "dialog", "menu", "toolbar"})
_NAMES = re.compile(
    r"(?i)(?:^|[\s_-])(?:nav|navbar|navigation|menu|breadcrumbs?|footer|sidebar|cookies?|toolbar)(?:$|[\s_-])"
)
_STRUCK = re.compile(r"(?i)text-decoration[^;]*line-through")
# Whatever it is called, an element with more than this share of the page's text may hold the law.
_LARGEST_SHARE = 0.25


def remove_furniture(root: Element) -> Element:
    """Gives the part of the page that holds the law."""
    whole = _size(root)
    main = next(iter(root.xpath("//main | //*[@role='main']")), None)
    if main is not None and _size(main) > whole / 2:
        root = main
    for element in list(root.iterdescendants("*")):
        named = element.tag in _TAGS or element.get("role") in _ROLES
        named = named or _NAMES.search(f"{element.get('class', '')} {element.get('id', '')}")
        if (
            named
            and element.tag != "body"
            and element.find(".//h1") is None
            and _size(element) < _LARGEST_SHARE * whole
        ):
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


def _size(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())
