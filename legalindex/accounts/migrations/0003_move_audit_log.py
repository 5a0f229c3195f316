"""`audit` has taken the table over."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_people"), ("audit", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("AuditEntry")]),
    ]
