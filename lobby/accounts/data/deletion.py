from collections.abc import Collection

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction

from games.models import Match, Series
from games.names import FORMER_PLAYER
from games.series import aliases, closing
from lobby import notifications
from lobby.accounts import extensions
from lobby.invites import waiting_room
from lobby.models import User


@transaction.atomic
def delete_account(user: User) -> None:
    """Friends, blocks and invites go with the user. Series stay, with an empty seat."""
    if not User.objects.lock(user):
        return
    about_user = LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(User), object_id=str(user.pk)
    )
    about_user.update(object_repr=FORMER_PLAYER)
    notifications.tell(*waiting_room.everyone_shown(user.pk))
    about_games = _logged_games(user)
    closing.account_changed(user.pk)
    delete_users([user])
    for entry in about_games:
        entry.object_repr = str(entry.get_edited_object())
        entry.save(update_fields=["object_repr"])


def delete_users(users: Collection[User]) -> None:
    """Call inside a transaction. Also erases their names from the rows that outlive them."""
    for extension in extensions.registered:
        for user in users:
            extension.forget(user)
    user_ids = [user.pk for user in users]
    aliases.erase(user_ids)
    User.objects.filter(pk__in=user_ids).delete()


def _logged_games(user: User) -> list[LogEntry]:
    """What the admin's log has on this user's series and matches, whose titles name them."""
    found: list[LogEntry] = []
    for own in (Series.objects.played_by(user.pk), Match.objects.played_by(user.pk)):
        entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(own.model))
        logged = own.filter(pk__in=set(entries.values_list("object_id", flat=True)))
        found += entries.filter(object_id__in=map(str, logged.values_list("pk", flat=True)))
    return found
