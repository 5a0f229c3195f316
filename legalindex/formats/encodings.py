"""The text encodings that can be chosen for a file, and the sign that a wrong one was used."""

import re

from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import Doubt, SuspectLine

# What Windows and Excel save text in, around the world.
ENCODINGS = {
    "utf-8": gettext_noop("Unicode (UTF-8)"),
    "utf-16": gettext_noop("Unicode (UTF-16)"),
    "cp1252": gettext_noop("Western European (Windows-1252)"),
    "cp1250": gettext_noop("Central European (Windows-1250)"),
    "iso8859-2": gettext_noop("Central European (ISO 8859-2)"),
    "cp1257": gettext_noop("Baltic (Windows-1257)"),
    "cp1251": gettext_noop("Cyrillic (Windows-1251)"),
    "cp1253": gettext_noop("Greek (Windows-1253)"),
    "cp1254": gettext_noop("Turkish (Windows-1254)"),
    "cp1255": gettext_noop("Hebrew (Windows-1255)"),
    "cp1256": gettext_noop("Arabic (Windows-1256)"),
    "cp1258": gettext_noop("Vietnamese (Windows-1258)"),
    "cp874": gettext_noop("Thai (Windows-874)"),
    "cp932": gettext_noop("Japanese (Shift JIS)"),
    "cp949": gettext_noop("Korean (Windows-949)"),
    "gb18030": gettext_noop("Simplified Chinese (GB 18030)"),
    "big5": gettext_noop("Traditional Chinese (Big5)"),
    "mac-roman": gettext_noop("Western European (old Mac)"),
    "cp850": gettext_noop("Western European (DOS)"),
}
# The languages that Windows saves in a code page other than the Western one.
_LANGUAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl",
    "cp1251": "be bg mk ru uk",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar fa",
    "cp1257": "lt lv",
}
_CODE_PAGES = {language: page for page, languages in _LANGUAGES.items() for language in languages.split()}


def misread_letters(text: str, language: str) -> list[Doubt]:
    """Read as Western, Polish has "³¹ka" for "łąka": none of its own letters, and others that its code page lacks."""
    page = _CODE_PAGES.get(language)
    if not page or not _fits(text, "cp1252"):
        return []
    words = [word for word in dict.fromkeys(re.findall(r"\w{3,}", text)) if not _fits(word, page)]
    if not words:
        return []
    message = gettext(
        "These words have letters that are foreign to the act's language. Read the file again with the encoding "
        "{name}, or with --encoding {encoding}.",
        encoding=page,
        name=gettext(ENCODINGS[page]),
    )
    return [Doubt(message, [SuspectLine("", word) for word in words[:5]])]


def _fits(text: str, encoding: str) -> bool:
    return len(text.encode(encoding, "ignore")) == len(text)
