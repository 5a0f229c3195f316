from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("indexing", "0011_reversed_recheck")]

    operations = [
        migrations.RemoveConstraint("unit", "one_unit_a_part"),
        migrations.RenameField("unit", "part", "paragraph"),
        migrations.AddField("unit", "as_of", models.DateField(null=True)),
        migrations.AddField("unit", "serial", models.PositiveBigIntegerField(default=0)),
    ]
