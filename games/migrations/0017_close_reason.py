from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0016_rounds_to_retime"),
    ]

    operations = [
        migrations.AddField(
            model_name="series",
            name="close_reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("left", "Left"),
                    ("removed", "Removed"),
                    ("break", "Break"),
                    ("no_show", "No show"),
                    ("paused", "Paused"),
                    ("ended", "Ended"),
                    ("time_up", "Time up"),
                    ("called_off", "Called off"),
                ],
                db_default="",
                default="",
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="series",
            name="forfeited_by",
            field=models.PositiveSmallIntegerField(
                blank=True, help_text="The seat that is to lose as the table closes.", null=True
            ),
        ),
    ]
