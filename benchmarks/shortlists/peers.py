"""The commands as users run them, beside the 2009 paper's SVM and Annif."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.corpora import CORPORA
from benchmarks.generated import Library
from benchmarks.shortlists.papers import Rows
from benchmarks.site import INDEX, fill
from tests.installation import Installation

# The best hit@3 of the SVM and of Annif 1.5's five projects, from the data folder's baselines.md.
BEST_PEER = {"constitutions": 0.908, "dutch-acts": 0.770, "swiss-italian": 0.840, "eu-acts": 0.908}
ENSEMBLE_MEMBERS = ("annif-svc", "annif-omikuji", "annif-mllm")


def misses(data: Path, *train_options: str) -> Rows:
    """Top-3 misses on each test file against the best peer. Target: 40% fewer (52% with semantic), 20% on each."""
    fewer = []
    for corpus in CORPORA:
        with loaded(data, corpus) as site, tempfile.NamedTemporaryFile("w") as export:
            seconds = timed(site, "train", "--index", INDEX, *train_options)
            export.write(site.run("export", "suggestions", "--index", INDEX))
            export.flush()
            test = data / "corpora" / corpus / "test.jsonl.gz"
            score = json.loads(_python(data / "tools" / "score.py", "shortlists", test, export.name))
        fewer.append(1 - (1 - score["hit@3"]) / (1 - BEST_PEER[corpus]))
        yield {"corpus": corpus, **score, "fewer_misses": fewer[-1], **seconds}
    yield {"corpus": "mean", "fewer_misses": fmean(fewer)}


def beside_annif(data: Path, annif: Path) -> Rows:
    """`train` on the constitutions, and Annif doing the same work. Target: at most half of Omikuji's time."""
    environment = {"PATH": f"{annif / 'bin'}{os.pathsep}{os.environ['PATH']}", "ANNIF_PYTHON": f"{annif}/bin/python"}
    script, corpus = data / "tools" / "baselines.py", data / "corpora" / "constitutions"
    lines = _python(script, corpus, "--annif", python=annif / "bin" / "python", **environment)
    peers = {peer["method"]: peer for peer in map(json.loads, lines.splitlines())}
    yield from peers.values()
    theirs = sum(peers[name]["train_s"] for name in ENSEMBLE_MEMBERS) + peers["annif-ensemble"]["suggest_s"]
    omikuji = peers["annif-omikuji"]["train_s"] + peers["annif-omikuji"]["suggest_s"]
    with loaded(data, "constitutions") as site:
        ours = timed(site, "train", "--index", INDEX)
    shares = {"share_of_omikuji": ours["wall_s"] / omikuji, "share_of_ensemble": ours["wall_s"] / theirs}
    yield {"method": "legalindex", **ours, **shares}


def scale() -> Rows:
    """`train` on 50,000 generated, decided articles under 2,000 topics. Target: 5 minutes within 4 GB."""
    with tempfile.TemporaryDirectory() as scratch, Installation(Path(scratch) / "data") as site:
        fill(site, Library(topics=2_000), 55_000, decided=50 / 55)
        yield {"decided": 50_000, "undecided": 5_000, **timed(site, "train", "--index", INDEX)}


def variants(data: Path, corpus: str, *evaluate_options: str) -> Rows:
    """What `evaluate` finds on a training file, each trial against the first of its method."""
    with loaded(data, corpus, with_test=False) as site:
        evaluation = json.loads(site.run("evaluate", "--index", INDEX, "--json", *evaluate_options))
    for outcome in evaluation["outcomes"]:
        figures, gap = outcome["figures"], outcome["gap"] or {}
        yield {
            "corpus": corpus,
            "linked": evaluation["linked"],
            **outcome["trial"],
            "hit@1": figures["hit1"]["value"],
            "hit@3": figures["hit3"]["value"],
            "hit@1_by_depth": [depth["hit1"]["value"] for depth in figures["by_depth"]],
            **{f"gain_{name}": list(gap[name].values()) for name in ("hit1", "hit3") if gap},
        }


@contextmanager
def loaded(data: Path, corpus: str, with_test: bool = True) -> Iterator[Installation]:
    """A site with the corpus's training file, and its test file without the answers."""
    folder = data / "corpora" / corpus
    with tempfile.TemporaryDirectory() as scratch, Installation(Path(scratch) / "data") as site:
        files = [folder / "train.jsonl.gz"]
        if with_test:
            files.append(Path(scratch) / "new.jsonl")
            _python(data / "tools" / "score.py", "unlabel", folder / "test.jsonl.gz", files[-1])
        site.run("import_topics", folder / "topics.csv", "--index", INDEX, "--unit", CORPORA[corpus])
        site.run("import_codes", *files, "--index", INDEX)
        yield site


def timed(site: Installation, *words: str) -> dict[str, Any]:
    start = time.perf_counter()
    _, status, usage = os.wait4(site.start(*words).pid, 0)
    assert status == 0, f"{words} failed"
    seconds = {"wall_s": time.perf_counter() - start, "cpu_s": usage.ru_utime + usage.ru_stime}
    return seconds | {"peak_mb": usage.ru_maxrss // 1024}


def _python(*words: object, python: object = sys.executable, **environment: str) -> str:
    command = [str(word) for word in (python, *words)]
    return subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True, check=True).stdout
