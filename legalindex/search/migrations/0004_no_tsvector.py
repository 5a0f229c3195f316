from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# Compressing these took longer than all the rest of writing them, and a search reads them.
UNCOMPRESSED = {"searchtext": ["terms"], "searchedcode": ["words", "terms", "articles", "columns", "counts", "vectors"]}


def drop_index(apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("ALTER TABLE search_searchtext DROP COLUMN IF EXISTS vector")
        for table, columns in UNCOMPRESSED.items():
            for column in columns:
                schema_editor.execute(f"ALTER TABLE search_{table} ALTER COLUMN {column} SET STORAGE EXTERNAL")


class Migration(migrations.Migration):
    dependencies = [("search", "0003_searched_code")]
    operations = [migrations.RunPython(drop_index, migrations.RunPython.noop)]
