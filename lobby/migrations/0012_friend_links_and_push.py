import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import lobby.models.friends


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0011_devices_and_pictures"),
    ]

    operations = [
        migrations.CreateModel(
            name="PushKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("private_pem", models.TextField()),
                ("public", models.CharField(max_length=87)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="invite",
            name="note_dismissed",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Its invitee missed it, and has seen that.",
            ),
        ),
        migrations.AddField(
            model_name="invite",
            name="seen_at",
            field=models.DateTimeField(
                blank=True,
                help_text="When a player who waits for anyone last asked for news.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="invite",
            name="kind",
            field=models.CharField(
                choices=[
                    ("link", "For whoever has the link"),
                    ("challenge", "For one friend or opponent"),
                    ("open", "For whoever else is waiting"),
                ],
                default="link",
                max_length=9,
            ),
        ),
        migrations.CreateModel(
            name="FriendLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        default=lobby.models.friends.link_code, max_length=12, unique=True
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "expires_at",
                    models.DateTimeField(db_index=True, default=lobby.models.friends.link_expiry),
                ),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="friend_links",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "used_by",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="PushSubscription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("endpoint", models.CharField(max_length=2000)),
                ("p256dh", models.CharField(max_length=88)),
                ("auth", models.CharField(max_length=24)),
                (
                    "language",
                    models.CharField(help_text="For a player who has chosen none.", max_length=10),
                ),
                (
                    "site",
                    models.CharField(
                        help_text="The host name that the browser used.", max_length=255
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "device",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="push",
                        to="lobby.device",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
