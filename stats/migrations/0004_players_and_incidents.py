import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0013_children"),
        ("stats", "0003_house_rules"),
    ]

    operations = [
        migrations.CreateModel(
            name="Incident",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("error", "Error"),
                            ("unavailable", "Page answered with 503"),
                            ("pause", "Play paused"),
                            ("restart", "Process started again"),
                            ("waited", "Results waited"),
                            ("stall", "Stall"),
                            ("warning", "Warning"),
                        ],
                        max_length=12,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("first_at", models.DateTimeField(verbose_name="first")),
                ("last_at", models.DateTimeField(db_index=True, verbose_name="last")),
                ("times", models.PositiveIntegerField()),
                (
                    "longest_ms",
                    models.PositiveIntegerField(
                        default=0, help_text="Of a stall.", verbose_name="longest (ms)"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="PairDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(db_index=True)),
                ("simulated", models.BooleanField()),
                ("first_id", models.BigIntegerField()),
                ("second_id", models.BigIntegerField()),
                ("matches", models.PositiveIntegerField(default=0)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="totals",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("simulated", models.BooleanField()),
                ("first_at", models.DateTimeField()),
                ("first_day", models.DateField(db_index=True)),
                (
                    "first_way",
                    models.CharField(
                        choices=[
                            ("bot", "Bot"),
                            ("invite", "Invite"),
                            ("room", "Room"),
                            ("group", "Group"),
                            ("daily", "Daily deal"),
                        ],
                        max_length=6,
                    ),
                ),
                ("last_at", models.DateTimeField(null=True)),
                ("days", models.PositiveIntegerField(default=0)),
                ("matches", models.PositiveIntegerField(default=0)),
                ("finished", models.PositiveIntegerField(default=0)),
                ("rounds", models.PositiveIntegerField(default=0)),
                (
                    "weeks",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Bit n is set if they played n weeks after their first.",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="playerday",
            name="finished",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="playerday",
            name="first_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="playerday",
            name="first_way",
            field=models.CharField(db_default="", default="", max_length=6),
        ),
        migrations.AddField(
            model_name="playerday",
            name="last_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="playerday",
            name="matches",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="playerday",
            name="rounds",
            field=models.PositiveIntegerField(
                db_default=0, default=0, help_text="And deals cleared."
            ),
        ),
        migrations.AlterField(
            model_name="bucket",
            name="figure",
            field=models.CharField(max_length=12),
        ),
        migrations.AlterField(
            model_name="bucket",
            name="key",
            field=models.CharField(max_length=24),
        ),
    ]
