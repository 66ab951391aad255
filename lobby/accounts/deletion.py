from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction

from games import oversight
from games.models import FORMER_PLAYER
from lobby import friends, meetings
from lobby.accounts import extensions
from lobby.live import news
from lobby.models import User


@transaction.atomic
def delete_account(user: User) -> None:
    """Friends, blocks and invites go with the user. Series stay, with an empty seat."""
    about_user = LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(User), object_id=str(user.pk)
    )
    about_user.update(object_repr=FORMER_PLAYER)
    news.tell(*friends.friend_ids(user.pk), *meetings.partner_ids(user.pk))
    for extension in extensions.registered:
        extension.forget(user)
    User.objects.filter(pk=user.pk).delete()
    oversight.account_changed(user.pk)
