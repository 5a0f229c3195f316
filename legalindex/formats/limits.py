"""The largest input that the readers accept. A civil code is 11 MB and 3,300 articles; EuroVoc has 7,000 concepts."""

from legalindex.formats.messages import gettext
from legalindex.formats.parsed import FormatError

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 200 * MEGABYTE
# All that comes out of one gzip, ZIP, DOCX or XLSX file.
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_FILES_IN_ARCHIVE = 10_000
MAX_ARCHIVE_DEPTH = 3
MAX_PROVISIONS = 100_000
MAX_CHAPTER_DEPTH = 30
MAX_PAGES = 10_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 500
MAX_TOPICS = 200_000
MAX_TOPIC_DEPTH = 20
MAX_KEY_LENGTH = 500
# For LibreOffice to convert one file, and for Tesseract to recognise one page.
MAX_CONVERSION_SECONDS = 180
MAX_RECOGNITION_SECONDS = 180


def check_size(data: bytes, name: str) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise FormatError(
            gettext(
                "{name} is larger than {megabytes} MB. Split it into smaller files.",
                name=name,
                megabytes=MAX_FILE_BYTES // MEGABYTE,
            )
        )
    if not data or data.isspace():
        raise FormatError(gettext("{name} is empty. Check that it was saved or downloaded completely.", name=name))


def check_count(count: int, limit: int, things: str, place: str) -> None:
    if count > limit:
        # Translators: what stands between the thousands of a number.
        grouped = f"{limit:,}".replace(",", gettext(","))
        raise FormatError(
            gettext(
                "{place} has more than {limit} {things}, which is the limit. Split it into smaller parts.",
                place=place,
                limit=grouped,
                things=gettext(things),
            )
        )


def check_unpacked(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        megabytes = MAX_UNPACKED_BYTES // MEGABYTE
        raise FormatError(
            gettext(
                "{name} unpacks to more than {megabytes} MB. Split it into smaller files.",
                name=name,
                megabytes=megabytes,
            )
        )
