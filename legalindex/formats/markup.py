"""Parses XML without loading any external entity or opening any connection."""

import codecs
import re
from html.entities import name2codepoint
from typing import TypeAlias

from lxml import etree

from legalindex.formats.lines import tidy
from legalindex.formats.messages import at_line, gettext
from legalindex.formats.parsed import FormatError
from legalindex.formats.unpacking import decode

Element: TypeAlias = etree._Element

_DECLARED = re.compile(
    rb"""(?:encoding|charset)\s*=\s*["']?(iso-?8859-(?:1[013-6]|[2-9])|(?:windows-|cp)125[013-8])\b""", re.I
)


def markup_text(data: bytes, name: str) -> str:
    """Editors save a file as UTF-8 or Windows-1252 without changing what it declares, so neither is taken on trust."""
    if declared := _DECLARED.search(data[:2000]):
        return decode(data, name, among=(codecs.lookup(declared[1].decode()).name, "utf-8", "utf-8-sig"))
    return decode(data, name)


def parse_xml(data: bytes, name: str) -> Element:
    text = markup_text(data, name).lstrip()
    if "<!DOCTYPE" in text[:2000]:
        # The DTD that defines "&egrave;" and its like is never loaded.
        text = re.sub(r"&(\w+);", lambda at: f"&#{name2codepoint[at[1]]};" if at[1] in name2codepoint else at[0], text)
    parser = etree.XMLParser(encoding="utf-8", resolve_entities="internal", no_network=True, remove_comments=True)
    try:
        return etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        cause = str(error.msg).split(", line ")[0].strip()
        if "depth" in cause:
            problem = gettext(
                "its elements are nested more than 256 deep, which is the limit. Check that it is the right file."
            )
        elif "ntity" in cause:
            problem = gettext(
                "it relies on an entity that is not read ({cause}). Save it with its entities written out.", cause=cause
            )
        else:
            problem = gettext("the XML is damaged or cut short ({cause}). Download or save it again.", cause=cause)
        raise FormatError(f"{at_line(name, error.lineno)}: {problem}") from None


def drop_namespaces(root: Element) -> Element:
    """Publishers use many versions of each namespace, for the same names."""
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2].rpartition(":")[2] or "unnamed"
    return root


def text_of(element: Element | None) -> str:
    return "" if element is None else tidy("".join(element.itertext()))


def is_raised(element: Element) -> bool:
    """Most publishers follow HTML. The others are the United Kingdom, Formex and the Official Journal."""
    if element.tag in ("sup", "Superior"):
        return True
    return element.get("TYPE") == "SUP" or element.get("class") in ("super", "oj-super", "superscript")


def attribute(root: Element, path: str, name: str) -> str:
    """An attribute of the first element on `path`, or ""."""
    found = root.find(path)
    return "" if found is None else tidy(found.get(name, ""))
