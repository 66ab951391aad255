import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Day",
            fields=[
                ("date", models.DateField(primary_key=True, serialize=False)),
                (
                    "fingerprint",
                    models.TextField(help_text="Of the day's matches when they were summarised."),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Bucket",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("simulated", models.BooleanField()),
                (
                    "figure",
                    models.CharField(
                        choices=[
                            ("matches", "Matches by ending"),
                            ("rematches", "Finished matches by bot level; those with a rematch"),
                            ("series", "Series by length; their matches"),
                            ("bot_wins", "Finished matches by bot level; people's wins"),
                            ("bot_draws", "Finished matches by bot level; draws"),
                            ("rounds", "Rounds by how they were won"),
                            ("seconds", "Rounds by length; their milliseconds"),
                            ("flips", "Rounds by flips; their flips"),
                            ("margins", "Races by margin; their margins"),
                            ("trips", "Seats in rounds by round trip; their round trips"),
                            (
                                "slow_rounds",
                                "Rounds by the gap between links; the slower link's wins",
                            ),
                            (
                                "slow_races",
                                "Races by the gap between links; the slower link's wins",
                            ),
                        ],
                        max_length=12,
                    ),
                ),
                ("key", models.CharField(max_length=12)),
                ("count", models.PositiveIntegerField()),
                ("total", models.PositiveBigIntegerField()),
                (
                    "day",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="stats.day",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="PlayerDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("simulated", models.BooleanField()),
                ("player_id", models.BigIntegerField()),
                ("timed_rounds", models.PositiveIntegerField(default=0)),
                ("implausible_rounds", models.PositiveIntegerField(default=0)),
                ("quickest_ms", models.PositiveIntegerField(null=True)),
                ("first_implausible_id", models.BigIntegerField(null=True)),
                ("last_implausible_id", models.BigIntegerField(null=True)),
                (
                    "day",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="stats.day",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
