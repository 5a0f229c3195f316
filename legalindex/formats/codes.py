"""Reads the codes in one file, all or nothing."""

from legalindex.formats.article_table import read_article_table
from legalindex.formats.batch import Batch, read_batch
from legalindex.formats.detection import read_file
from legalindex.formats.identity import complete
from legalindex.formats.keys import title_key
from legalindex.formats.layouts import Layout
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import FormatError, NoArticles, ParsedCode, Progress
from legalindex.formats.structure.titles import without_title_warning
from legalindex.formats.unpacking import unpack


def read_codes(data: bytes, name: str, *, language: str = "", progress: Progress | None = None) -> list[ParsedCode]:
    """`language` is used where the file states none, instead of a guess."""
    batch = read_batch([(name, data)], language=language, progress=progress)
    if batch.failures:
        raise FormatError("\n".join(batch.failures))
    return batch.codes


def read_table(data: bytes, name: str, layout: Layout, *, language: str, encoding: str) -> list[ParsedCode]:
    """A table of articles whose columns a person has named."""
    return [complete(code, name, language) for code in read_article_table(unpack(data, name, encoding), name, layout)]


def read_plain_text(data: bytes, name: str) -> str:
    """The words of any document, whether or not it has articles."""
    try:
        codes = read_file(unpack(data, name), name, "", lambda done, total: None)
    except NoArticles as document:
        return document.text
    return "\n".join(
        filter(None, (part for code in codes for each in code.provisions for part in (each.heading, each.text)))
    )


def read_pasted(text: str, *, title: str = "", language: str = "") -> Batch:
    """The batch has one code, or else one failure."""
    name = gettext("The pasted text")
    batch = read_batch([(name, text.encode(errors="replace"))], language=language)
    if len(batch.codes) > 1:
        raise FormatError(
            gettext("{name} holds several codes. Paste one at a time, or upload them as a file.", name=name)
        )
    for code in [*batch.codes, *batch.undivided.values()] if title.strip() else ():
        code.key = title_key(title) if code.key.startswith(title_key(code.title)) else code.key
        code.warnings = without_title_warning(code.warnings)
        code.title, code.other_title = title.strip(), ""
    return batch
