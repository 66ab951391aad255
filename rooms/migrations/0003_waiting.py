from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rooms", "0002_screen_number"),
    ]

    operations = [
        migrations.AddField(
            model_name="pairing",
            name="first_is_there",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="pairing",
            name="second_is_there",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="ended_early",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="wait_until",
            field=models.DateTimeField(
                blank=True,
                help_text="Until then, the host has asked that nobody forfeits.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="pairing",
            name="outcome",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "Open"),
                    ("played", "Played"),
                    ("walkover", "Walkover"),
                    ("both_out", "Neither came, in a knockout"),
                    ("unplayed", "The two may not meet, in a knockout"),
                    ("set_aside", "Called off or voided, so the two can meet again"),
                ],
                max_length=9,
            ),
        ),
    ]
