from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0014_restores")]

    operations = [
        migrations.AddField(
            model_name="round",
            name="timed_as_shown",
            field=models.BooleanField(
                editable=False,
                help_text="Empty while the reaction times are as 0.2.0 or earlier worked them out.",
                null=True,
            ),
        ),
    ]
