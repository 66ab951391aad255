from django.db import migrations, models

import lobby.models.users


class Migration(migrations.Migration):
    dependencies = [("lobby", "0008_welcome_links")]
    safe_because = "0.2.0 inserts users without the columns, and needs no series_id to be unique."

    operations = [
        migrations.AddField(
            model_name="user",
            name="replaced_name",
            field=models.CharField(
                db_default="",
                default="",
                editable=False,
                help_text=(
                    "Taken away by staff. It still signs in, until the player has seen the new one."
                ),
                max_length=30,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="replaced_skeleton",
            field=lobby.models.users.ReplacedSkeletonField(
                db_default="", default="", editable=False
            ),
        ),
        migrations.AlterField(
            model_name="invite",
            name="series_id",
            field=models.UUIDField(blank=True, db_index=True, null=True),
        ),
    ]
