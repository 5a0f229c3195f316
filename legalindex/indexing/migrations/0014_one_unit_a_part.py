import datetime
import django.db.models.functions.comparison
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("indexing", "0013_unpack_parts"),
        ("legislation", "0009_imports"),
        ("topics", "0006_move_indexed_codes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.UniqueConstraint(
                models.F("index"),
                models.F("article"),
                models.F("paragraph"),
                django.db.models.functions.comparison.Coalesce("as_of", datetime.date(1, 1, 1)),
                models.F("serial"),
                condition=models.Q(("paragraph", ""), ("live", True), _connector="OR"),
                name="one_unit_a_part",
            ),
        ),
    ]
