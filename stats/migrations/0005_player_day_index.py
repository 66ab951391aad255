from django.db import migrations, models

from realtime.online_index import AddIndexOnline


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("stats", "0004_players_and_incidents")]
    operations = [
        AddIndexOnline(
            "playerday", models.Index(fields=["player_id", "day"], name="player_day_by_player")
        )
    ]
