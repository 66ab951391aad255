import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0003_reports"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="invite",
            name="invite_challenge_has_invitee",
        ),
        migrations.AddField(
            model_name="invite",
            name="called_off",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It was accepted, and then a player gave it up.",
            ),
        ),
        migrations.AddField(
            model_name="presence",
            name="table_id",
            field=models.UUIDField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="invite",
            name="invitee",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="challenges",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="invite",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kind", "challenge"),
                    models.Q(("invitee", None), ("kind__in", ["link", "open"])),
                    _connector="OR",
                ),
                name="invite_only_challenge_has_invitee",
            ),
        ),
        migrations.AddConstraint(
            model_name="invite",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("called_off", False), ("accepted_at__isnull", False), _connector="OR"
                ),
                name="invite_called_off_was_accepted",
            ),
        ),
    ]
