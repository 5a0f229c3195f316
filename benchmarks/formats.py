"""Reads each real file in the manifest, and measures the readers' speed.

python -m benchmarks.formats [DATA]
"""

import csv
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from legalindex.formats.codes import read_codes
from legalindex.formats.parsed import FormatError

TREE_FORMATS = ("skos", "topics-table")
SENTENCE = "Whoever builds a dam in a listed river shall ask the minister for a permit, stating its height. "


def manifest(folder: Path) -> list[dict[str, str]]:
    with (folder / "manifest.csv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if row["format"] not in TREE_FORMATS]


def counted(path: Path) -> tuple[str, str, str]:
    """The number of articles, the first and the last, as the manifest gives them."""
    try:
        [code] = read_codes(path.read_bytes(), path.name)
    except FormatError:
        return "0", "", ""
    numbers = [provision.number for provision in code.provisions if provision.kind == "article"]
    if code.doubts:
        return "doubted", "", ""
    return str(len(numbers)), numbers[0], numbers[-1]


def judged(path: Path, row: dict[str, str]) -> tuple[str, str]:
    """How a file from another country comes out with no option given, and what was read."""
    try:
        [code] = read_codes(path.read_bytes(), path.name)
    except FormatError as refusal:
        return "refused", str(refusal)
    count = sum(provision.kind == "article" for provision in code.provisions)
    near = abs(count - int(row["articles"])) <= 0.02 * int(row["articles"])
    right = near and code.language == row["language"] and row["title_has"] in code.title.casefold()
    read = f"{count} of {row['articles']} articles, {code.language}, {code.title[:50]}"
    if code.doubts:
        return "doubted", read
    return "right" if right else "wrong with no warning", read


def report_world(folder: Path) -> None:
    with (folder / "manifest.csv").open(encoding="utf-8") as file:
        results = {row["file"]: judged(folder / row["file"], row) for row in csv.DictReader(file)}
    for name, (verdict, read) in results.items():
        print(f"{name:34}{verdict:24}{read}")
    verdicts = Counter(verdict for verdict, _ in results.values())
    print(
        f"Right: {verdicts['right']} of {len(results)}. Wrong with no warning: {verdicts['wrong with no warning']}.\n"
    )


def cpu_seconds(data: bytes) -> float:
    """The best of three, so that loading a library does not count."""
    times = []
    for _ in range(3):
        start = time.process_time()
        read_codes(data, "file")
        times.append(time.process_time() - start)
    return min(times)


def generated(articles: int) -> Iterator[tuple[str, str]]:
    numbers, text = range(1, articles + 1), SENTENCE * 2
    provisions = [{"id": str(n), "number": str(n), "text": text * 3} for n in numbers]
    yield "JSON Lines", json.dumps({"id": "dams", "provisions": provisions})
    paragraphs = "".join(f"<paragraph><num>{n}.</num><content><p>{text}</p></content></paragraph>" for n in (1, 2, 3))
    body = "".join(f"<article><num>Art. {n}</num><heading>Dams</heading>{paragraphs}</article>" for n in numbers)
    yield "Akoma Ntoso", f"<akomaNtoso><act><body>{body}</body></act></akomaNtoso>"
    yield "plain text", "".join(f"Article {n}\n1. {text}\n2. {text}\n3. {text}\n" for n in numbers)


def main(folder: Path) -> None:
    import pypdfium2

    print(f"{'file':52}{'expected':>26}{'read':>26}")
    for row in manifest(folder):
        expected, read = (row["articles"], row["first_article"], row["last_article"]), counted(folder / row["file"])
        verdict = "" if read == expected or not row["articles"] else "  differs"
        print(f"{row['file']:52}{' '.join(expected):>26}{' '.join(read):>26}{verdict}")
    print()
    for articles in (3_000, 30_000):
        for name, text in generated(articles):
            print(f"{name}, {articles:,} articles: {articles / cpu_seconds(text.encode()):,.0f} articles a CPU second")
    files = [path.read_bytes() for path in sorted((folder / "pdf").iterdir())]
    pages = sum(len(pypdfium2.PdfDocument(data)) for data in files)
    print(f"PDF, {pages} pages: {pages / sum(map(cpu_seconds, files)):,.0f} pages a CPU second")


if __name__ == "__main__":
    data = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared")
    report_world(data / "world")
    main(data / "formats")
