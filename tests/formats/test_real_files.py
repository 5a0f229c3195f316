import csv

from benchmarks.formats import counted, judged, manifest
from tests.library import SHARED, needs_shared

FOLDER = SHARED / "formats"


@needs_shared
def test_publishers_files_give_their_articles():
    rows = [row for row in manifest(FOLDER) if row["articles"]]
    assert rows
    read = {row["file"]: counted(FOLDER / row["file"]) for row in rows}
    assert read == {row["file"]: (row["articles"], row["first_article"], row["last_article"]) for row in rows}


@needs_shared
def test_other_countries_files_are_read_with_no_option_given():
    with (SHARED / "world" / "manifest.csv").open(encoding="utf-8") as file:
        verdicts = {row["file"]: judged(SHARED / "world" / row["file"], row)[0] for row in csv.DictReader(file)}
    assert verdicts and verdicts == dict.fromkeys(verdicts, "right")
