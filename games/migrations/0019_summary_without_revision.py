from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0018_summary_until")]

    operations = [
        # 0.2.0 still uses the column.
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.RemoveField("playersummary", "revision")]
        ),
    ]
