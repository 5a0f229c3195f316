"""A person's word on where a table is and what its columns hold, for tables whose headers are not known."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError
from legalindex.formats.rows import Row

# For each kind of table, what a column can hold. The keys are headers that its reader knows.
MEANINGS = {
    "codes": {
        "number": gettext_noop("Number of the article"),
        "heading": gettext_noop("Heading"),
        "text": gettext_noop("Text"),
        "chapter": gettext_noop("Chapter, or another level above the article"),
        "code": gettext_noop("Title of the act"),
        "code id": gettext_noop("Id of the act"),
        "language": gettext_noop("Language"),
        "date": gettext_noop("In force from"),
        "topics": gettext_noop("Topics"),
    },
    "topics": {
        "label": gettext_noop("Name of the topic"),
        "id": gettext_noop("Id or number"),
        "parent": gettext_noop("Broader topic"),
        "level": gettext_noop("A level of the tree, the broadest on the left"),
        "depth": gettext_noop("Depth, as a number"),
        "path": gettext_noop("Path, such as Environment > Water"),
        "description": gettext_noop("Description"),
        "synonyms": gettext_noop("Synonyms"),
        "see also": gettext_noop("See also"),
    },
    "filings": {
        "code": gettext_noop("Act"),
        "article": gettext_noop("Article"),
        "part": gettext_noop("Paragraph"),
        "chapter": gettext_noop("Chapter"),
        "annex": gettext_noop("Annex"),
        "topics": gettext_noop("Topics"),
        "author": gettext_noop("Filed by"),
        "date": gettext_noop("Date"),
        "note": gettext_noop("Note"),
    },
}
# One of each group must be chosen.
_REQUIRED: dict[str, list[tuple[str, ...]]] = {
    "codes": [("number",), ("text",)],
    "topics": [("label", "level", "path")],
    "filings": [("code",), ("topics",)],
}
# What several columns may hold, with the header that each then gets.
_REPEATED = {("codes", "chapter"): "chapter", ("topics", "level"): "level {}", ("filings", "topics"): "topics {}"}


@dataclass(frozen=True)
class Layout:
    # A key of MEANINGS.
    content: str
    # For each column from the left, a key of its MEANINGS, or "" for one that is not read.
    columns: Sequence[str]
    # Counted from 0, among the sheets that are not empty or hidden.
    sheet: int = 0
    # The table starts on this line, below any title and header.
    first_line: int = 2

    def check(self) -> None:
        meanings = MEANINGS[self.content]
        for meaning, count in Counter(filter(None, self.columns)).items():
            if meaning not in meanings:
                known = ", ".join(meanings)
                raise FormatError(
                    gettext('A column cannot hold "{what}". Choose from: {known}.', what=meaning, known=known)
                )
            if count > 1 and (self.content, meaning) not in _REPEATED:
                raise FormatError(gettext('Only one column can hold "{what}".', what=gettext(meanings[meaning])))
        for group in _REQUIRED[self.content]:
            if not set(group) & set(self.columns):
                raise FormatError(gettext('Choose the column that holds "{what}".', what=gettext(meanings[group[0]])))
        if self.columns.count("level") and (
            self.columns.count("level") == 1 or {"label", "parent"} & set(self.columns)
        ):
            raise FormatError(gettext("Choose either a column for each level, or one for the name of the topic."))

    def applied(self, sheets: list[list[Row]], name: str) -> list[Row]:
        """The chosen columns of the chosen sheet, under headers that the readers know."""
        self.check()
        if self.sheet >= len(sheets):
            raise FormatError(gettext("{name} has no such sheet.", name=name))
        chosen = [at for at, meaning in enumerate(self.columns) if meaning]
        header = [_REPEATED.get((self.content, self.columns[at]), self.columns[at]).format(at + 1) for at in chosen]
        rows = (row.rearranged(chosen) for row in sheets[self.sheet] if row.line >= self.first_line)
        return [Row(0, header), *(row for row in rows if row.cells)]
