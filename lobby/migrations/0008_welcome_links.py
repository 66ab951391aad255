import django.utils.timezone
from django.db import migrations, models

import games.models.links
import lobby.models.welcome


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0007_presence_by_expiry"),
    ]

    operations = [
        migrations.CreateModel(
            name="WelcomeLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=games.models.links.make_token, max_length=32, unique=True
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(default=lobby.models.welcome.welcome_expiry)),
                ("revoked_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "default_permissions": ("add", "change", "view"),
            },
        ),
    ]
