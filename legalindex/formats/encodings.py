"""The text encodings that can be chosen for a file."""

from legalindex.formats.messages import gettext_noop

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
