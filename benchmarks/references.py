"""How well and how fast references are found and linked: python -m benchmarks.references [DATA FOLDER]"""

import hashlib
import json
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpora import SHARED
from benchmarks.held_out import parts, scorer
from benchmarks.site import write_lines
from legalindex.citations.find import find_references
from legalindex.citations.grammar import all_grammars
from tests.installation import Installation

LANGUAGES = ("nl", "it", "en")
# Each is repeated, to make the texts on which a pattern or a look back would be most likely to go quadratic.
AWKWARD = [
    *("1, ", "A", "Aa ", "a ", "(", "(1)", "§ 1", " ", "\n", "1. ", "I", "«", "the Water "),
    *("artikel 1, ", "eerste, ", "Wet op de ", "die wet ", "1 het vorige lid wordt vervangen door\n", "wordt "),
    *(
        "art. 1 del ",
        "commi 1, ",
        "primo, ",
        "testo unico ",
        "legge n. 1/90, ",
        "l'art. 1 è sostituito ",
        "decreto del ",
    ),
    *("section 1 of ", "section 1 (see section 2) or ", "Water Act 1991 is amended ", "that section ", "X Act means "),
    *("§ 1 Abs. ", "Wassergesetz vom ", "Artikel 1 Buchstaben a, ", "wird ", "art. 1, al. ", "loi sur la ", "1re, "),
    *("artículo 1.", "Ley de Aguas ", "primero, "),
]


def accuracy(shared: Path, language: str) -> None:
    """Imports the acts without their links, all in one library, and scores the export."""
    score = scorer(shared)
    acts = score.read(shared / "references" / f"{language}.jsonl.gz")
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder) / "data") as site:
        file = write_lines(Path(folder) / "acts.jsonl", score.unlabel(acts))
        site.run("export", "references")
        start = time.perf_counter()
        site.run("import_codes", file)
        seconds = time.perf_counter() - start
        found = [json.loads(line) for line in site.run("export", "references").splitlines()]
    for name, part in parts(acts).items():
        print(f"{language}, {name}, {len(part)} acts:", score.references(part, found, acts))
    texts = [provision["text"] for act in acts for provision in act["provisions"]]
    speed = sum(map(len, texts)) / 1e6 / sum(_seconds(text, language) for text in texts)
    print(f"{language}: finding {speed:.1f} MB/s; the import command took {seconds:.1f} s for {len(texts)} articles")


def translations(shared: Path) -> None:
    """Links between the articles of each Swiss act in German and French, against those of its Italian version.

    The grammars were written while reading the acts whose id has an even hash.
    """
    folder, score = shared / "corpora" / "swiss-italian", scorer(shared)
    links, acts = {}, {}
    for language, name in {"it": "test", "de": "test.de", "fr": "test.fr"}.items():
        read = score.read(folder / f"{name}.jsonl.gz")
        links[language], acts[language] = _links_within(score.unlabel(read)), {act["id"] for act in read}
    for language in ("de", "fr"):
        for half, name in enumerate(("read", "held out")):
            keys = {key for key in acts[language] & acts["it"] if hashlib.sha256(key.encode()).digest()[0] % 2 == half}
            ours, italian = ({link for link in links[each] if link[0] in keys} for each in (language, "it"))
            f1 = 2 * len(ours & italian) / (len(ours) + len(italian))
            print(f"{language} against it, {name}, {len(keys)} acts, {len(italian)} links: F1 {f1:.3f}")


def _links_within(acts: list[dict]) -> set[tuple[str, str, str]]:
    """The act, and the numbers of the citing and the cited article. An article that cites itself is left out."""
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder) / "data") as site:
        site.run("import_codes", write_lines(Path(folder) / "acts.jsonl", acts))
        found = [json.loads(line) for line in site.run("export", "references").splitlines()]
    numbers = {(act["id"], each["id"]): each["number"] for act in acts for each in act["provisions"]}
    own = (row for row in found if row["target_code"] == row["code"] and row["target_article"])
    links = {(row["code"], numbers[row["code"], row["article"]], row["target_article"]) for row in own}
    return {link for link in links if link[1] != link[2]}


def growth(language: str, size: int = 20_000) -> None:
    timings = [
        (piece, *(_seconds(piece * (length // len(piece)), language) for length in (size, 10 * size)))
        for piece in AWKWARD
    ]
    piece, small, large = max(timings, key=lambda timing: timing[2] / max(timing[1], 0.002))
    print(f"{language}: ten times the text takes at most {large / max(small, 0.002):.0f} times as long ({piece!r})")
    piece, _, large = max(timings, key=lambda timing: timing[2])
    print(f"{language}: the slowest generated text ({piece!r}) runs at {10 * size / 1e6 / large:.2f} MB/s")


def _seconds(text: str, language: str) -> float:
    start = time.process_time()
    find_references(text, language=language)
    return time.process_time() - start


def main() -> None:
    shared = Path(sys.argv[1]) if len(sys.argv) > 1 else SHARED
    for language in LANGUAGES:
        accuracy(shared, language)
    translations(shared)
    for language in all_grammars():
        growth(language)


if __name__ == "__main__":
    main()
