"""Reads several files, or a ZIP of them, keeping the good ones apart from the bad."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from legalindex.formats import limits
from legalindex.formats.detection import is_archive, read_file
from legalindex.formats.identity import assign_keys, complete
from legalindex.formats.languages import language_code
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError, NoArticles, ParsedCode, PartOfDownload, Progress
from legalindex.formats.unpacking import open_zip, unpack

# Steps of progress for each file, so that one long file moves the bar too.
_STEPS = 100
# What downloads carry beside the text.
_ACCESSORIES = (".tif", ".tiff", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".css", ".js", ".xsd", ".dtd", ".xsl", ".db")


@dataclass(slots=True)
class Batch:
    codes: list[ParsedCode] = field(default_factory=list)
    # A message for each file that could not be read.
    failures: list[str] = field(default_factory=list)
    # By its message, each of those that has text in which no articles were found.
    undivided: dict[str, ParsedCode] = field(default_factory=dict)


def read_batch(
    files: Sequence[tuple[str, bytes]], *, language: str = "", encoding: str = "", progress: Progress | None = None
) -> Batch:
    """`files` are names with their content. `language` is used where a file states none, instead of a guess."""
    batch = Batch()
    members: list[tuple[str, bytes]] = []
    for name, data in files:
        try:
            members += list(_members(data, name, encoding, _Allowance(name), batch.failures, depth=0))
        except FormatError as error:
            batch.failures.append(str(error))
    parts: list[PartOfDownload] = []
    for number, (name, data) in enumerate(members):

        def advance(done: int, total: int, number: int = number) -> None:
            if progress:
                progress(number * _STEPS + done * _STEPS // total, len(members) * _STEPS)

        try:
            codes = read_file(data, name, language_code(language), advance)
            if not codes:
                raise FormatError(gettext("{name} holds no codes. Check that it is the right file.", name=name))
            batch.codes += [complete(code, name, language) for code in codes]
        except PartOfDownload as part:
            parts.append(part)
        except FormatError as error:
            batch.failures.append(str(error))
            if isinstance(error, NoArticles) and error.undivided and error.text:
                with suppress(FormatError):
                    batch.undivided[str(error)] = complete(error.undivided, name, language)
        advance(1, 1)
    _attach(parts, batch)
    return batch


class _Allowance:
    """The limits hold for all that comes out of one file, archives inside it included."""

    def __init__(self, name: str) -> None:
        self.name, self.files, self.size = name, 0, 0

    def spend(self, data: bytes) -> None:
        self.files += 1
        self.size += len(data)
        limits.check_count(self.files, limits.MAX_FILES_IN_ARCHIVE, gettext_noop("files"), self.name)
        limits.check_unpacked(self.size, self.name)


def _members(
    data: bytes, name: str, encoding: str, allowance: _Allowance, failures: list[str], depth: int
) -> Iterator[tuple[str, bytes]]:
    try:
        data = unpack(data, name, encoding)
        archived = is_archive(data, name)
    except FormatError as error:
        failures.append(str(error))
        return
    allowance.spend(data)
    if not archived:
        yield name, data
        return
    limits.check_count(depth + 1, limits.MAX_ARCHIVE_DEPTH, gettext_noop("levels of ZIP files"), allowance.name)
    with open_zip(data, name) as archive:
        wanted = sorted(path for path in set(archive.namelist()) if _is_wanted(path))
        if not wanted:
            raise FormatError(
                gettext("{name} holds no file that could be a law. Check that it is the right ZIP.", name=name)
            )
        for path in wanted:
            yield from _members(archive.read(path), f"{name}/{path}", encoding, allowance, failures, depth + 1)


def _is_wanted(path: str) -> bool:
    name = PurePosixPath(path).name.lower()
    return not (path.endswith("/") or "__MACOSX" in path or name.startswith((".", "~$")) or name.endswith(_ACCESSORIES))


def _attach(parts: list[PartOfDownload], batch: Batch) -> None:
    acts = {code.descriptor: code for code in batch.codes if code.descriptor}
    for part in parts:
        if part.descriptor in acts:
            acts[part.descriptor].provisions += part.annexes
            assign_keys(acts[part.descriptor].provisions)
        elif part.annexes or not acts:
            batch.failures.append(str(part))
