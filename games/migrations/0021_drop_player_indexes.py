from django.conf import settings
from django.db import migrations, models

INDEXES = {
    "player_0": "games_series_player_0_id_4a9ff0fa",
    "player_1": "games_series_player_1_id_9bdd2510",
}


class Migration(migrations.Migration):
    safe_because = "The indexes that 0020 added begin with the same columns."

    dependencies = [("games", "0020_series_by_player")]

    # By itself, AlterField would have SQLite copy the whole table.
    operations = [
        migrations.RunSQL(
            f"DROP INDEX {index}",
            f"CREATE INDEX {index} ON games_series ({field}_id)",
            state_operations=[
                migrations.AlterField(
                    "series",
                    field,
                    models.ForeignKey(
                        settings.AUTH_USER_MODEL,
                        models.SET_NULL,
                        null=True,
                        blank=True,
                        related_name="+",
                        db_index=False,
                    ),
                )
            ],
        )
        for field, index in INDEXES.items()
    ]
