from typing import Any

from django.db import migrations
from django.db.models.functions import Length

# A tsvector holds only a megabyte of different terms, and an array has no such limit.
ON_POSTGRESQL = [
    "ALTER TABLE search_searchtext DROP COLUMN vector",
    """CREATE INDEX search_terms ON search_searchtext USING gin ((string_to_array(terms, ' ') COLLATE "C"))""",
]
# Terms were cut off after 900,000 bytes, and a character has at most four.
SHORTEST_CUT_OFF = 900_000 // 4


def index_arrays(apps: Any, schema_editor: Any) -> None:
    for statement in ON_POSTGRESQL if schema_editor.connection.vendor == "postgresql" else ():
        schema_editor.execute(statement)


def index_long_texts_again(apps: Any, schema_editor: object) -> None:
    texts = apps.get_model("search", "SearchText").objects.alias(size=Length("terms"))
    long = texts.filter(size__gte=SHORTEST_CUT_OFF)
    if codes := set(long.values_list("wording__article__code", flat=True)):
        apps.get_model("search", "SearchedCode").objects.filter(code__in=codes).delete()
        long.delete()
        jobs = apps.get_model("jobs", "Job").objects
        jobs.get_or_create(kind="index-library", key="index-library", queue="upgrade", state="waiting")


class Migration(migrations.Migration):
    dependencies = [("search", "0003_searched_code")]
    operations = [
        migrations.RunPython(index_arrays),
        migrations.RunPython(index_long_texts_again, migrations.RunPython.noop),
    ]
