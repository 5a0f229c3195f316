"""Whether filings follow their articles through a seeded amendment, and how the time of one grows with its size.

Real constitutions are renumbered throughout, with ids that follow the numbers. Of every twenty articles one is
repealed, one inserted, one touched, and one has its whole text replaced under its heading. New texts come from
constitutions that are not amended. Times are of this process's CPU.
"""

import argparse
import gzip
import json
import random
import time
from collections import Counter
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from benchmarks.corpora import SHARED
from benchmarks.generated import Library
from benchmarks.site import scratch_site
from legalindex.formats.jsonl import read_jsonl
from legalindex.formats.parsed import ParsedCode, Provision

ACTS = 8
BLOCK = 20


def amend(
    old: list[Provision], spare: list[Provision], seed: int
) -> tuple[list[Provision], list[int | None], set[int]]:
    """The new edition, the old position that each of its provisions continues, and those that were rewritten."""
    chance = random.Random(seed)
    headed = has_headings(old)
    new: list[tuple[Provision, int | None]] = []
    rewritten = set()
    for start in range(0, len(old), BLOCK):
        block = range(start, min(start + BLOCK, len(old)))
        repealed, inserted, touched, replaced = chance.sample(block, 4) if len(block) >= 4 else [-1] * 4
        for at in block:
            provision = old[at]
            if at == inserted:
                other = chance.choice(spare)
                new.append((replace(other, heading=other.heading * headed, path=provision.path), None))
            if at == touched:
                words = provision.text.split(" ")
                words.insert(chance.randrange(len(words)), "duly")
                provision = replace(provision, text=" ".join(words))
            if at == replaced:
                provision = replace(provision, text=chance.choice(spare).text)
                rewritten.add(at)
            if at != repealed:
                new.append((provision, at))
    return numbered([provision for provision, _at in new], first=2), [at for _provision, at in new], rewritten


def numbered(provisions: list[Provision], first: int = 1) -> list[Provision]:
    return [replace(each, key=f"art-{n}", number=str(n), topics=None) for n, each in enumerate(provisions, first)]


def has_headings(provisions: list[Provision]) -> bool:
    return sum(bool(each.heading) for each in provisions) * 2 > len(provisions)


def outcomes(act: ParsedCode, spare: list[Provision], seed: int) -> Counter[str]:
    """Every article stands for a filing, since a filing follows its article's identity."""
    from legalindex.importing.codes import import_codes
    from legalindex.legislation.models import Placement

    old = numbered(act.provisions)
    new, truth, rewritten = amend(old, spare, seed)
    editions = []
    for provisions in (old, new):
        import_codes(codes=[replace(act, key=f"{act.key}-{seed}", provisions=provisions, date=None)], file_name="x")
        in_force = Placement.objects.filter(code__key=f"{act.key}-{seed}", current=True).order_by("position")
        editions.append(list(in_force.values_list("article", "article__may_continue", "repealed")))
    was = {article: at for at, (article, _doubt, is_note) in enumerate(editions[0]) if not is_note}
    counts = Counter({"filings": len(was)})
    for right, (article, doubt, _is_note) in zip(truth, editions[1], strict=True):
        counts["wrong"] += was.get(article, right) != right
        counts["questions"] += doubt is not None
        if right in rewritten and right in was.values():
            counts["rewritten"] += 1
            counts["kept"] += was.get(article) == right
            counts["offered"] += was.get(doubt) == right
        elif right in was.values():
            counts["lost"] += article not in was
    return counts


def measure_matches(data: Path, seeds: int) -> None:
    text = gzip.decompress((data / "corpora/constitutions/train.jsonl.gz").read_bytes()).decode()
    codes = read_jsonl(text, "constitutions")
    groups = {
        "with headings": [code for code in codes if has_headings(code.provisions)][:ACTS],
        "without headings": [code for code in codes if not has_headings(code.provisions)][:ACTS],
    }
    amended = {code.key for group in groups.values() for code in group}
    spare = [each for code in codes if code.key not in amended for each in code.provisions if each.heading]
    spare = [each for each in spare if len(each.text) > 80]
    print("| acts | filings | on the wrong article | rewritten | kept | offered | others lost | questions |")
    print("|---" * 8 + "|")
    for name, acts in groups.items():
        total = sum((outcomes(act, spare, seed) for act in acts for seed in range(seeds)), Counter())
        columns = ("filings", "wrong", "rewritten", "kept", "offered", "lost", "questions")
        print(f"| {name} | {' | '.join(str(total[column]) for column in columns)} |", flush=True)


def measure_growth(small: int) -> None:
    from legalindex.formats.trees import read_tree
    from legalindex.importing.codes import import_codes
    from legalindex.importing.trees import import_topics
    from legalindex.topics.models import Index

    library = Library(topics=100)
    import_topics(parsed=read_tree(library.topics_csv().encode(), "topics.csv"), slug="growth")
    index = Index.objects.get(slug="growth")
    lines = "\n".join(map(json.dumps, library.codes(small * 12, decided=0.5)))
    generated = cycle(each for code in read_jsonl(lines, "generated") for each in code.provisions)
    spare, seconds = list(islice(generated, small // 2)), []
    for size in (small, small * 10):
        old = [replace(each, key=f"art-{n}", number=str(n)) for n, each in enumerate(islice(generated, size), 1)]
        act = ParsedCode(f"act-{size}", f"Act of {size} articles", old, language="en")
        import_codes(codes=[act], file_name="x", index=index)
        act = replace(act, provisions=amend(old, spare, 0)[0])
        started = time.process_time()
        import_codes(codes=[act], file_name="x", index=index, confirmed=True)
        seconds.append(time.process_time() - started)
        print(f"A renumbered edition of {size:,} articles: {seconds[-1]:.2f} s", flush=True)
    print(f"Ten times the articles take {seconds[1] / seconds[0]:.1f} times as long.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED)
    parser.add_argument("--seeds", type=int, default=1, help="amendments of each act; 0 leaves this part out")
    parser.add_argument("--small", type=int, default=2000, help="articles in the smaller act; 0 leaves this part out")
    arguments = parser.parse_args()
    with scratch_site():
        if arguments.seeds:
            measure_matches(arguments.data, arguments.seeds)
        if arguments.small:
            measure_growth(arguments.small)
