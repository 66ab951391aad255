"""The link that makes a site's first admin, so that its owner needs no command."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.models.links import TOKEN
from lobby.models import SignInCode, User

LIFE = timedelta(days=7)


def is_needed() -> bool:
    return not User.objects.filter(is_superuser=True, is_active=True).exists()


@transaction.atomic
def new_link() -> str:
    """Its path. It replaces any earlier one."""
    SignInCode.objects.filter(purpose=SignInCode.Purpose.FIRST_ADMIN).delete()
    code = SignInCode.objects.create(
        purpose=SignInCode.Purpose.FIRST_ADMIN, expires_at=timezone.now() + LIFE
    )
    return code.get_absolute_url()


def working_code(text: str) -> SignInCode | None:
    """A terminal may break the line, or leave something stuck to its end."""
    if not ((token := TOKEN.search("".join(text.lower().split()))) and is_needed()):
        return None
    return SignInCode.working(SignInCode.Purpose.FIRST_ADMIN, token[0])
