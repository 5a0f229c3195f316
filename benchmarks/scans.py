"""Renders a real PDF to pictures, recognises them, and compares the articles with those read from its text.

python -m benchmarks.scans [PDF] [PAGES]
"""

import difflib
import io
import os
import sys
from pathlib import Path

import pypdfium2

from legalindex.formats.codes import read_codes
from legalindex.formats.parsed import Provision

DEFAULT = "../shared/formats/pdf/za-cape-town-air-quality-2010.pdf"


def scanned(data: bytes, dots_an_inch: int = 200) -> bytes:
    """The same pages as grey pictures, without any text."""
    scan = pypdfium2.PdfDocument.new()
    for page in pypdfium2.PdfDocument(data):
        picture = pypdfium2.PdfImage.new(scan)
        picture.set_bitmap(page.render(scale=dots_an_inch / 72, grayscale=True))
        picture.set_matrix(pypdfium2.PdfMatrix().scale(*page.get_size()))
        copy = scan.new_page(*page.get_size())
        copy.insert_obj(picture)
        copy.gen_content()
    scan.save(saved := io.BytesIO())
    return saved.getvalue()


def first_pages(data: bytes, count: int) -> bytes:
    part, whole = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument(data)
    part.import_pages(whole, list(range(min(count, len(whole)))))
    part.save(saved := io.BytesIO())
    return saved.getvalue()


def articles(data: bytes) -> list[Provision]:
    [code] = read_codes(data, "act.pdf")
    return [provision for provision in code.provisions if provision.kind == "article"]


def main(path: Path, pages: int) -> None:
    data = first_pages(path.read_bytes(), pages)
    typed, recognised = articles(data), articles(scanned(data))
    numbers = [[each.number for each in version] for version in (typed, recognised)]
    words = [" ".join(f"{each.heading} {each.text}" for each in version).split() for version in (typed, recognised)]
    same = sum(block.size for block in difflib.SequenceMatcher(None, *words, autojunk=False).get_matching_blocks())
    count = len(pypdfium2.PdfDocument(data))
    print(f"{path.name}, {count} pages: {len(typed)} articles in its text, {len(recognised)} recognised")
    print("the same numbers" if numbers[0] == numbers[1] else f"in one only: {set(numbers[0]) ^ set(numbers[1])}")
    print(f"{same / len(words[0]):.1%} of their words are the same")
    print(f"Tesseract took {os.times().children_user / count:.1f} CPU seconds a page")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else DEFAULT), int(sys.argv[2]) if len(sys.argv) > 2 else sys.maxsize)
