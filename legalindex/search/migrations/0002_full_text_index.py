from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

STATEMENTS = {
    "sqlite": [
        """CREATE VIRTUAL TABLE search_fts USING fts5(
            terms, content=search_searchtext, content_rowid=wording_id, columnsize=0, tokenize="ascii tokenchars '_'"
        )""",
        """CREATE TRIGGER search_fts_insert AFTER INSERT ON search_searchtext BEGIN
            INSERT INTO search_fts(rowid, terms) VALUES (new.wording_id, new.terms);
        END""",
        """CREATE TRIGGER search_fts_delete AFTER DELETE ON search_searchtext BEGIN
            INSERT INTO search_fts(search_fts, rowid, terms) VALUES ('delete', old.wording_id, old.terms);
        END""",
    ],
    # The terms go in as they are, past PostgreSQL's own parser. They carry no positions, which it would cut off
    # after 16,383 words; phrases are checked against `terms`.
    "postgresql": [
        """ALTER TABLE search_searchtext ADD COLUMN vector tsvector
            GENERATED ALWAYS AS (array_to_tsvector(string_to_array(btrim(terms), ' '))) STORED""",
        "CREATE INDEX search_vector ON search_searchtext USING gin (vector)",
    ],
}


def add_index(apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial")]
    operations = [migrations.RunPython(add_index)]
