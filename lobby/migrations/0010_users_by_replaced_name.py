from django.db import migrations, models

from realtime.online_index import AddIndexOnline


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("lobby", "0009_replaced_names_and_shared_tables")]
    operations = [
        AddIndexOnline(
            "user", models.Index(fields=["replaced_skeleton"], name="user_replaced_name")
        )
    ]
