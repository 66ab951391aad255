import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import lobby.models.friends


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("games", "0021_drop_player_indexes"),
        ("rooms", "0006_for_groups"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Group",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40)),
                ("code", models.CharField(max_length=6, unique=True)),
                (
                    "link_code",
                    models.CharField(
                        default=lobby.models.friends.link_code, max_length=12, unique=True
                    ),
                ),
                (
                    "door_until",
                    models.DateTimeField(
                        help_text="Till then, a child taps their name.", null=True
                    ),
                ),
                (
                    "crowned_until",
                    models.DateField(
                        db_index=True,
                        help_text="Periods that ended before this day have their champions.",
                    ),
                ),
                (
                    "revision",
                    models.PositiveBigIntegerField(
                        default=0, help_text="Rises each time it is locked."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Evening",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "room",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evening",
                        to="rooms.room",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evenings",
                        to="groups.group",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("left_at", models.DateTimeField(null=True)),
                (
                    "was_removed",
                    models.BooleanField(default=False, help_text="And so cannot use the link."),
                ),
                ("leads_since", models.DateTimeField(null=True)),
                (
                    "in_care",
                    models.BooleanField(
                        default=False, help_text="A child, whom its leaders look after."
                    ),
                ),
                (
                    "cared_since",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="If they are in care."
                    ),
                ),
                ("allows_links", models.BooleanField(default=False)),
                ("allows_account", models.BooleanField(default=False)),
                (
                    "was_asked",
                    models.BooleanField(
                        default=False, help_text="A guest, asked to come into care."
                    ),
                ),
                (
                    "came_in_at",
                    models.DateTimeField(help_text="By the door, since it last opened.", null=True),
                ),
                (
                    "called_at",
                    models.DateTimeField(
                        help_text="To a game night, with no answer yet.", null=True
                    ),
                ),
                (
                    "looked_at",
                    models.DateTimeField(
                        db_index=True, help_text="At the group's page.", null=True
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="groups.group",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="group_places",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Day",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("played", models.PositiveIntegerField(default=0)),
                ("won", models.PositiveIntegerField(default=0)),
                ("lost", models.PositiveIntegerField(default=0)),
                ("points", models.PositiveIntegerField(default=0)),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="days",
                        to="groups.group",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="days",
                        to="groups.member",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                (
                    "winner",
                    models.PositiveSmallIntegerField(help_text="0 for the first.", null=True),
                ),
                (
                    "first",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="groups.member",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="groups.group",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.match",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="groups.member",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40)),
                ("first_day", models.DateField()),
                ("last_day", models.DateField()),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seasons",
                        to="groups.group",
                    ),
                ),
            ],
            options={
                "ordering": ["-first_day", "-pk"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Title",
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
                            ("week", "Week"),
                            ("month", "Month"),
                            ("season", "Season"),
                            ("all", "All"),
                        ],
                        max_length=6,
                    ),
                ),
                ("first_day", models.DateField()),
                ("last_day", models.DateField()),
                (
                    "crowned_at",
                    models.DateTimeField(help_text="Only those who were members then can hold it."),
                ),
                ("points", models.PositiveIntegerField()),
                ("champions", models.ManyToManyField(related_name="titles", to="groups.member")),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="titles",
                        to="groups.group",
                    ),
                ),
                (
                    "season",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="groups.season",
                    ),
                ),
            ],
            options={
                "ordering": ["-last_day", "first_day"],
                "default_permissions": (),
            },
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("group", "user"), name="group_member_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("leads_since", None),
                    models.Q(("in_care", False), ("left_at", None)),
                    _connector="OR",
                ),
                name="group_leader_is_in_and_no_child",
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("was_removed", False), ("left_at__isnull", False), _connector="OR"
                ),
                name="group_removed_has_left",
            ),
        ),
        migrations.AddIndex(
            model_name="day",
            index=models.Index(fields=["group", "day"], name="group_day_by_date"),
        ),
        migrations.AddConstraint(
            model_name="day",
            constraint=models.UniqueConstraint(fields=("member", "day"), name="group_day_once"),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(fields=["group", "day"], name="group_result_group"),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(fields=["first", "day"], name="group_result_first"),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(fields=["second", "day"], name="group_result_second"),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(fields=("match", "group"), name="group_result_once"),
        ),
        migrations.AddConstraint(
            model_name="season",
            constraint=models.CheckConstraint(
                condition=models.Q(("first_day__lte", models.F("last_day"))), name="season_in_order"
            ),
        ),
        migrations.AddIndex(
            model_name="title",
            index=models.Index(fields=["group", "last_day"], name="title_by_date"),
        ),
        migrations.AddConstraint(
            model_name="title",
            constraint=models.UniqueConstraint(
                condition=models.Q(("season", None)),
                fields=("group", "kind", "first_day"),
                name="title_once",
            ),
        ),
    ]
