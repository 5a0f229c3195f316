from benchmarks.formats import counted, manifest
from tests.library import SHARED, needs_shared

FOLDER = SHARED / "formats"


@needs_shared
def test_publishers_files_give_their_articles():
    rows = [row for row in manifest(FOLDER) if row["articles"]]
    assert rows
    read = {row["file"]: counted(FOLDER / row["file"]) for row in rows}
    assert read == {row["file"]: (row["articles"], row["first_article"], row["last_article"]) for row in rows}
