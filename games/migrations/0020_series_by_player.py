from django.db import migrations, models

from realtime.online_index import AddIndexOnline


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("games", "0019_summary_without_revision")]

    operations = [
        AddIndexOnline(
            "series",
            models.Index(fields=[f"player_{seat}", "created_at"], name=f"series_all_{seat}"),
        )
        for seat in (0, 1)
    ]
