"""Input past each stated limit is refused by the real command, with little memory and time."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest

from legalindex.formats import limits
from tests.installation import Installation
from tests.library import code

resource = pytest.importorskip("resource")
MEMORY, CPU_SECONDS = 2500 * limits.MEGABYTE, 30


def zipped(*members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for number, content in enumerate(members):
            archive.writestr(f"{number}.txt", content)
    return file.getvalue()


def lines(row, count):
    return "".join(map(row, range(count))).encode()


CODES, TOPICS = ["import_codes"], ["import_topics", "--index", "i"]
PAST_A_LIMIT = {
    "file size": (CODES, lambda: limits.MAX_FILE_BYTES + 1),
    "a file larger than memory": (CODES, lambda: 2 * MEMORY),
    "unpacked size": (
        CODES,
        lambda: gzip.compress(b" " * limits.MEGABYTE, 1) * (limits.MAX_UNPACKED_BYTES // limits.MEGABYTE + 1),
    ),
    "files in a ZIP": (CODES, lambda: zipped(*[b"x"] * (limits.MAX_FILES_IN_ARCHIVE + 1))),
    "ZIPs in a ZIP": (["import_judgments"], lambda: zipped(zipped(zipped(zipped(zipped(b"x")))))),
    "articles": (
        CODES,
        lambda: json.dumps(code("c", [{"id": f"{n}", "text": "x"} for n in range(limits.MAX_PROVISIONS + 1)])).encode(),
    ),
    "chapter depth": (
        CODES,
        lambda: json.dumps(code("c", [{"text": "x", "path": ["c"] * (limits.MAX_CHAPTER_DEPTH + 1)}])).encode(),
    ),
    "XML depth": (CODES, lambda: b"<akomaNtoso>" + b"<a>" * 100_000),
    "columns": (TOPICS, lambda: b"id,label" + b",x" * limits.MAX_COLUMNS + b"\na,b\n"),
    "rows": (TOPICS, lambda: b"id,label\n" + b"a,b\n" * (limits.MAX_ROWS + 1)),
    "topics": (TOPICS, lambda: b"id,parent,label\n" + lines(lambda n: f"t{n},,T{n}\n", limits.MAX_TOPICS + 1)),
    "tree depth": (TOPICS, lambda: b"id,parent,label\nt0,,T\n" + lines(lambda n: f"t{n + 1},t{n},T\n", 5000)),
}


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_each_limit_refuses_under_a_cap(tmp_path):
    site, file = Installation(tmp_path / "data", database_url="", broker_url=""), tmp_path / "input"
    for limit, (command, make) in PAST_A_LIMIT.items():
        with file.open("wb") as written:
            # A number is a size, which takes no room on disk.
            written.truncate(content) if isinstance(content := make(), int) else written.write(content)
        process = site.start(*command, file, stderr=subprocess.PIPE, preexec_fn=capped)
        message = process.communicate()[1]
        assert process.returncode == 1 and "Traceback" not in message and "Nothing was" in message, (limit, message)
        assert any(words in message for words in ("more than", "larger than", "levels")), (limit, message)
    assert site.query("SELECT count(*) FROM legislation_import") == [(0,)]
