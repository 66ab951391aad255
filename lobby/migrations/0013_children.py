import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0012_friend_links_and_push"),
    ]

    safe_because = "The only new index is on sign-in codes, which no release has."

    operations = [
        migrations.AddField(
            model_name="signincode",
            name="leader",
            field=models.ForeignKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="codes_for_children",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="in_care",
            field=models.BooleanField(
                db_default=False,
                default=False,
                editable=False,
                verbose_name="child in a leader's care",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="is_let_go",
            field=models.BooleanField(
                db_default=False,
                default=False,
                editable=False,
                verbose_name="child who may sign up",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="is_sheltered",
            field=models.BooleanField(
                db_default=False,
                default=False,
                editable=False,
                verbose_name="meets only their groups",
            ),
        ),
        migrations.AlterField(
            model_name="signincode",
            name="purpose",
            field=models.CharField(
                choices=[
                    ("player", "Signs in its user"),
                    ("card", "Signs in a child, as often as they like"),
                    ("move", "Takes a browser's cookies to the site's .local name"),
                    ("first_admin", "Makes the site's first admin"),
                ],
                default="player",
                max_length=12,
            ),
        ),
    ]
