from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rooms", "0005_member_without_back_at"),
    ]

    operations = [
        migrations.AddField(
            model_name="room",
            name="members_only",
            field=models.BooleanField(
                db_default=False, default=False, help_text="A group's: see rooms.people.roster."
            ),
        ),
        migrations.AddField(
            model_name="room",
            name="name",
            field=models.TextField(blank=True, db_default="", default="", help_text="Its group's."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="winner_ids",
            field=models.JSONField(
                blank=True,
                help_text="The members who came first, before any later void.",
                null=True,
            ),
        ),
    ]
