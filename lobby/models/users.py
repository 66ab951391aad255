from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower


class User(AbstractUser):
    is_guest = models.BooleanField(
        "guest", default=False, help_text="Has played without signing up, and has no password."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("username"), name="user_name_unique_in_any_case"),
            models.CheckConstraint(
                name="user_guest_is_not_staff",
                condition=Q(is_guest=False) | Q(is_staff=False, is_superuser=False),
                violation_error_message="A guest cannot be staff.",
            ),
        ]
