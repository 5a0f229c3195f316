"""`legislation` has taken the table over."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("topics", "0005_facts"), ("legislation", "0008_indexed_codes")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveField("index", "codes"),
                migrations.DeleteModel("IndexedCode"),
            ]
        ),
    ]
