from django.db import migrations, models
from django.db.models.functions import Now


class Migration(migrations.Migration):
    dependencies = [("games", "0017_close_reason")]

    operations = [
        migrations.AddField(
            "playersummary",
            "until",
            models.DateTimeField(db_default=Now(), help_text="Its series began before this."),
        ),
        migrations.AlterField(
            "playersummary", "totals", models.BinaryField(help_text="The totals, as MessagePack.")
        ),
    ]
