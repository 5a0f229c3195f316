import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("indexing", "0006_machine_entries"),
        ("legislation", "0007_facts"),
        ("topics", "0005_facts"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ProvisionalFiling",
            fields=[
                (
                    "unit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="indexing.unit",
                    ),
                ),
                ("topics", models.JSONField()),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="decision",
            name="recheck",
            field=models.CharField(
                blank=True,
                choices=[
                    ("amended", "The wording has changed"),
                    ("tree", "Its topic was split, retired or given subtopics"),
                    ("second-look", "Sent for a second look"),
                    ("returned", "Back from the inbox"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="referral",
            name="answer_seen_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="referral",
            name="answered_after",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="indexing.decision"
            ),
        ),
        migrations.AddField(
            model_name="referral",
            name="asked_after",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="indexing.decision"
            ),
        ),
        migrations.AddField(
            model_name="referral",
            name="is_open",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="referral",
            name="withdrawn_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="unit",
            name="divided_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="legislation.import"
            ),
        ),
        migrations.AlterField(
            model_name="topicproposal",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("accepted", "Accepted"),
                    ("declined", "Declined"),
                    ("withdrawn", "Withdrawn"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.RemoveIndex(model_name="unit", name="indexing_un_index_i_5a2bd9_idx"),
        migrations.RemoveIndex(model_name="unit", name="indexing_un_index_i_b3b560_idx"),
        # The database computed this column, and cannot turn it into a plain one.
        migrations.RemoveField(model_name="unit", name="stage"),
        migrations.AddField(model_name="unit", name="stage", field=models.IntegerField(default=2)),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(fields=["index", "code", "stage"], name="indexing_un_index_i_5a2bd9_idx"),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(
                fields=["index", "stage", "code", "position", "start"], name="indexing_un_index_i_b3b560_idx"
            ),
        ),
        migrations.CreateModel(
            name="SecondLook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "asked_after",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="indexing.decision"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="second_looks", to="indexing.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Waiver",
            fields=[
                (
                    "decision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="waiver",
                        serialize=False,
                        to="indexing.decision",
                    ),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "made_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EntriesVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.BigIntegerField()),
                (
                    "code",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="legislation.code"
                    ),
                ),
                (
                    "index",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="topics.index"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("index", "code"), name="one_entries_version_a_code")],
            },
        ),
    ]
