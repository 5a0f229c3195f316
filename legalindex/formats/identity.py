"""What every code needs before it is stored: a key, a title, a language and a key for each provision."""

import re
from collections import Counter
from pathlib import PurePath

from legalindex.formats import limits
from legalindex.formats.languages import guess_language, language_code
from legalindex.formats.parsed import FormatError, ParsedCode, Provision


def complete(code: ParsedCode, name: str, language: str) -> ParsedCode:
    code.place = code.place or name
    limits.check_count(len(code.provisions), limits.MAX_PROVISIONS, "articles", code.place)
    depth = max((len(provision.path) for provision in code.provisions), default=0)
    limits.check_count(depth, limits.MAX_CHAPTER_DEPTH, "levels of chapters", code.place)
    if not code.title.strip():
        code.title = code.key or PurePath(name).stem or "Untitled"
    code.key = code.key or slug(code.title)
    code.language = language_code(code.language or language) or guess_language(_sample(code))
    if not re.fullmatch("[a-z]{0,3}", code.language):
        raise FormatError(f'{code.place}: "{code.language}" is not a language code. Use two letters, such as "en".')
    assign_keys(code.provisions)
    for key in (code.key, *(provision.key for provision in code.provisions)):
        if len(key) > limits.MAX_KEY_LENGTH:
            raise FormatError(
                f'{code.place}: the id "{key[:40]}…" is longer than {limits.MAX_KEY_LENGTH} characters. Shorten it.'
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


def slug(text: str) -> str:
    return re.sub(r"[^\w.:]+", "-", text.casefold())[:200].strip("-.:") or "untitled"


def _sample(code: ParsedCode) -> str:
    step = len(code.provisions) // 40 + 1
    return " ".join([code.title, *(provision.text[:2000] for provision in code.provisions[::step])])
