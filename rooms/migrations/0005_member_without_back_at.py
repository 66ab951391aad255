from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("rooms", "0004_walkovers_in_history")]

    # 0.2.0 reads the column, so it is for a later release to drop.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.RemoveField(model_name="member", name="back_at")]
        )
    ]
