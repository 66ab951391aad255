from django.db import migrations, models

from realtime.online_index import AddIndexOnline


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("games", "0015_round_timed_as_shown")]

    operations = [
        AddIndexOnline(
            "round",
            models.Index(
                condition=models.Q(("timed_as_shown", None)), fields=["id"], name="round_to_retime"
            ),
        ),
    ]
