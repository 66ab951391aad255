"""Moving a guest's games to the account that they sign in to."""

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from games.history import pair_record, stored_totals
from games.models import Series
from lobby.accounts import extensions
from lobby.accounts.data.deletion import delete_account
from lobby.accounts.devices import rows
from lobby.accounts.guests import whose_games
from lobby.models import Invite, User
from lobby.moderation import blocks, reports


@transaction.atomic
def merge_guest(request: HttpRequest, account: User) -> None:
    """Give `account` the tables and invites of the guest who is signing in to it."""
    guest = whose_games.signing_in(request)
    locked = User.objects.lock(account, guest or account)
    if account not in locked:
        raise User.DoesNotExist
    # Another tab may have signed the guest in or up since this request began.
    if guest is None or guest == account or not any(user.may_sign_up for user in locked):
        return
    pair = (guest, account)
    between_them = Invite.objects.filter(host__in=pair, invitee__in=pair)
    between_them.open().update(cancelled_at=timezone.now())
    others = Invite.objects.exclude(pk__in=between_them)
    others.filter(invitee=guest).update(invitee=account)
    others.filter(host=guest).exclude(accepted_by=account).update(host=account)
    Invite.objects.filter(accepted_by=guest).exclude(host=account).update(accepted_by=account)
    Series.objects.filter(player_0=guest).exclude(player_1=account).update(player_0=account)
    Series.objects.filter(player_1=guest).exclude(player_0=account).update(player_1=account)
    stored_totals.forget(guest.pk)
    for players in Series.objects.open_for(account.pk).values_list("player_0", "player_1"):
        pair_record.changed(*players)
    blocks.move_blocks(guest, account)
    reports.move_reports(guest, account)
    for extension in extensions.registered:
        extension.move(guest, account)
    rows.on_this_device(request)  # Or a guest from 0.2.0 would get their row afterwards.
    rows.sign_out_everywhere(guest)
    # A guest who played against the account stays, as that opponent.
    if not Series.objects.played_by(guest.pk).exists():
        delete_account(guest)
