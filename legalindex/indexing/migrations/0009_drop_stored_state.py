from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("indexing", "0008_record_facts")]

    operations = [
        migrations.RemoveField(model_name="decision", name="settled"),
        migrations.RemoveField(model_name="unit", name="in_inbox"),
    ]
