import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Series",
            fields=[
                ("all_six", models.BooleanField(default=False, verbose_name="play all six rounds")),
                (
                    "decider",
                    models.BooleanField(default=False, verbose_name="a seventh round decides 3-3"),
                ),
                (
                    "handicap",
                    models.SmallIntegerField(
                        default=0,
                        help_text="Cards moved from seat 1 to seat 0; the other way when negative.",
                    ),
                ),
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "bot_level",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("gentle", "Gentle"),
                            ("casual", "Casual"),
                            ("quick", "Quick"),
                            ("fierce", "Fierce"),
                        ],
                        help_text="Set when a bot has seat 1.",
                        max_length=10,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "close_ordered",
                    models.BooleanField(default=False, help_text="The servers are to close it."),
                ),
                (
                    "simulated",
                    models.BooleanField(default=False, help_text="Made by the demo_data command."),
                ),
                (
                    "player_0",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "player_1",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "series",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("started_at", models.DateTimeField(db_index=True)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("played", "Played"),
                            ("resigned", "Resigned"),
                            ("claimed", "Claimed"),
                            ("forfeited", "Forfeited"),
                            ("abandoned", "Abandoned"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "winner",
                    models.PositiveSmallIntegerField(
                        blank=True, choices=[(0, "Seat 0"), (1, "Seat 1")], null=True
                    ),
                ),
                ("score_0", models.PositiveSmallIntegerField(default=0)),
                ("score_1", models.PositiveSmallIntegerField(default=0)),
                ("voided_at", models.DateTimeField(blank=True, null=True)),
                (
                    "series",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="matches",
                        to="games.series",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "matches",
            },
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mu", models.FloatField()),
                ("sigma", models.FloatField()),
                (
                    "matches",
                    models.PositiveIntegerField(
                        help_text="Rated matches so far, this one included."
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="games.match",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["player", "-id"], name="rating_latest")],
                "constraints": [
                    models.UniqueConstraint(fields=("match", "player"), name="rating_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("ended_at", models.DateTimeField(db_index=True)),
                (
                    "winner",
                    models.PositiveSmallIntegerField(choices=[(0, "Seat 0"), (1, "Seat 1")]),
                ),
                (
                    "won_by",
                    models.CharField(
                        choices=[("cards", "Cards"), ("claim", "Claim")], max_length=5
                    ),
                ),
                ("duration_ms", models.PositiveIntegerField()),
                ("flips", models.PositiveSmallIntegerField()),
                ("left_0", models.PositiveSmallIntegerField()),
                ("left_1", models.PositiveSmallIntegerField()),
                ("races", models.PositiveSmallIntegerField(default=0)),
                ("races_won_0", models.PositiveSmallIntegerField(default=0)),
                (
                    "closest_ms",
                    models.PositiveSmallIntegerField(
                        blank=True, null=True, verbose_name="closest race (ms)"
                    ),
                ),
                ("round_trip_0", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("round_trip_1", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "reaction_0",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The median time to play a card, in ms. Empty if too few were played to tell.",
                        null=True,
                    ),
                ),
                (
                    "reaction_1",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The median time to play a card, in ms. Empty if too few were played to tell.",
                        null=True,
                    ),
                ),
                (
                    "log",
                    models.JSONField(help_text="The deck and every move: see games.rules.log."),
                ),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rounds",
                        to="games.match",
                    ),
                ),
            ],
            options={
                "ordering": ["match_id", "number"],
                "indexes": [
                    models.Index(
                        fields=["match", "winner", "won_by", "duration_ms", "races", "races_won_0"],
                        name="round_figures",
                    ),
                    models.Index(
                        condition=models.Q(("reaction_0__lt", 250)),
                        fields=["reaction_0"],
                        name="round_implausible_0",
                    ),
                    models.Index(
                        condition=models.Q(("reaction_1__lt", 250)),
                        fields=["reaction_1"],
                        name="round_implausible_1",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("match", "number"), name="round_once"),
                    models.CheckConstraint(
                        condition=models.Q(("number__range", (1, 7))), name="round_number_in_range"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("left_0", 0), ("winner", 0)),
                            models.Q(("left_1", 0), ("winner", 1)),
                            models.Q(("winner__in", (0, 1)), ("won_by", "claim")),
                            _connector="OR",
                        ),
                        name="round_winner_is_out_or_claimed",
                    ),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="series",
            index=models.Index(
                condition=models.Q(("closed_at", None)), fields=["created_at"], name="series_open"
            ),
        ),
        migrations.AddConstraint(
            model_name="series",
            constraint=models.CheckConstraint(
                condition=models.Q(("handicap__range", (-5, 5))), name="series_handicap_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="series",
            constraint=models.CheckConstraint(
                condition=models.Q(("player_0", models.F("player_1")), _negated=True),
                name="series_has_two_players",
            ),
        ),
        migrations.AddConstraint(
            model_name="series",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("bot_level", ""),
                    models.Q(
                        ("bot_level__in", ["gentle", "casual", "quick", "fierce"]),
                        ("player_1", None),
                    ),
                    _connector="OR",
                ),
                name="series_seat_1_is_bot_or_person",
            ),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(fields=("series", "number"), name="match_once"),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)),
                fields=("series",),
                name="match_one_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("ended_at", None), ("ending", ""), ("winner", None)),
                    models.Q(
                        ("ended_at__isnull", False),
                        models.Q(
                            models.Q(("ending__in", ["played", "abandoned"]), ("winner", None)),
                            models.Q(
                                ("ending__in", ["played", "resigned", "claimed", "forfeited"]),
                                ("winner__in", (0, 1)),
                                ("winner__isnull", False),
                            ),
                            _connector="OR",
                        ),
                    ),
                    _connector="OR",
                ),
                name="match_ending_fits_winner",
            ),
        ),
    ]
