"""What every code needs before it is stored: a key, a title, a language and a key for each provision."""

import re
import zlib
from collections import Counter
from pathlib import PurePath

from legalindex.formats import limits
from legalindex.formats.encodings import misread_letters
from legalindex.formats.keys import slug, title_key
from legalindex.formats.languages import guess_language, language_code
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError, ParsedCode, Provision
from legalindex.formats.structure.titles import title_warnings
from legalindex.formats.structure.words import ACT, ACT_IN_ANY_LANGUAGE
from legalindex.formats.unpacking import storable


def complete(code: ParsedCode, name: str, language: str) -> ParsedCode:
    code.place = code.place or name
    limits.check_count(len(code.provisions), limits.MAX_PROVISIONS, gettext_noop("articles"), code.place)
    depth = max((len(provision.path) for provision in code.provisions), default=0)
    limits.check_count(depth, limits.MAX_CHAPTER_DEPTH, gettext_noop("levels of chapters"), code.place)
    code.anonymous = not (code.key or _names_one_act(code.title))
    if not code.title.strip():
        code.warnings += [] if code.key else title_warnings("")
        code.title = code.key or storable(PurePath(name).stem) or "Untitled"
    if not code.key:
        code.key, code.keyed_by_title = _derived_key(code), True
    code.language = language_code(code.language or language) or guess_language(sample(code))
    if not re.fullmatch("[a-z]{0,3}", code.language):
        raise FormatError(
            gettext(
                '{place}: "{language}" is not a language code. Use two letters, such as "en".',
                place=code.place,
                language=code.language,
            )
        )
    code.doubts += misread_letters(sample(code), code.language)
    assign_keys(code.provisions)
    for key in (code.key, *(provision.key for provision in code.provisions)):
        if len(key) > limits.MAX_KEY_LENGTH:
            raise FormatError(
                gettext(
                    '{place}: the id "{key}…" is longer than {limit} characters. Shorten it.',
                    place=code.place,
                    key=key[:40],
                    limit=limits.MAX_KEY_LENGTH,
                )
            )
    return code


def assign_keys(provisions: list[Provision]) -> None:
    """Key those that have none by kind and number ("art-5a", "annex-ii"), which hold from one edition to the next."""
    taken = {provision.key for provision in provisions}
    uses: Counter[str] = Counter()
    for provision in provisions:
        if provision.key:
            continue
        stem = key = slug(f"{'art' if provision.kind == 'article' else provision.kind} {provision.number}")
        while key in taken:
            uses[stem] += 1
            key = f"{stem}_{uses[stem] + 1}"
        provision.key = key
        taken.add(key)


def _names_one_act(title: str) -> bool:
    """In a language without a full table of words, a short title may say no more than "Law of the Republic"."""
    is_specific = len(title.split()) >= 5 or bool(re.search(r"\d", title))
    return bool(ACT.search(title) or (is_specific and ACT_IN_ANY_LANGUAGE.search(title)))


def _derived_key(code: ParsedCode) -> str:
    if _names_one_act(code.title):
        return title_key(code.title)
    # "Document 1" or "Official Journal" may head any law. Its first article tells them apart.
    first = next((provision.text for provision in code.provisions if provision.kind == "article"), "")
    return f"{title_key(code.title)}-{zlib.crc32(slug(first).encode()):08x}"


def sample(code: ParsedCode) -> str:
    """Some words from all through the act, since a web page's menus may be in another language."""
    texts = [each.text for each in code.provisions if each.kind == "article"] or [each.text for each in code.provisions]
    picked = texts[:: len(texts) // 20 + 1]
    return " ".join([code.title[:200], *(text[: 5000 // len(picked)] for text in picked)])
