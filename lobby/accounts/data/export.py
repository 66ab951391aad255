"""Everything that the site keeps about one player."""

from typing import Any

from django.db.models import Q

from games.history import listing
from lobby.accounts import extensions
from lobby.accounts.devices import rows
from lobby.friends import friends
from lobby.models import Block, FriendRequest, Friendship, Invite, Report, User


def data_of(user: User) -> dict[str, Any]:
    """Leaves out who has blocked, reported or declined this user, which is private to them."""
    friendships = Friendship.objects.filter(Q(first=user) | Q(second=user))
    requests = FriendRequest.objects.filter(sender=user, pending=True) | friends.requests_to(user)
    invites = Invite.objects.filter(Q(host=user) | Q(invitee=user) | Q(accepted_by=user))
    blocks = Block.objects.filter(blocker=user)
    data: dict[str, Any] = {
        "account": {
            "name": str(user),
            "replaced_name": user.replaced_name or None,
            "email": user.email or None,
            "first_seen_at": user.date_joined,
            "signed_up_at": user.signed_up_at,
            "last_signed_in_at": user.last_login,
            "was_guest": user.was_guest,
            "requests_from_opponents_only": user.requests_from_opponents_only,
            "picture": user.picture._asdict(),
            "language": user.language or None,
            "last_level": user.last_level or None,
            "last_terms": user.last_terms,
            "table_settings": user.table_settings or {},
        },
        "devices": [
            {
                "kind": row.kind or None,
                "added_at": row.added_at,
                "last_used_at": row.seen_at,
                "remembered": row.can_switch_to,
                "notifications": hasattr(row, "push"),
            }
            for row in rows.of_player(user)
        ],
        "friends": [
            {
                "name": str(pair.second if pair.first == user else pair.first),
                "since": pair.created_at,
            }
            for pair in friendships.select_related("first", "second").order_by("pk")
        ],
        "requests": [
            {"from": str(request.sender), "to": str(request.recipient)}
            for request in requests.select_related("sender", "recipient").order_by("pk")
        ],
        "friend_links": [
            {"created_at": link.created_at, "expires_at": link.expires_at, "used_at": link.used_at}
            for link in user.friend_links.order_by("pk")
        ],
        "blocks": [block.shown_name for block in blocks.select_related("blocked").order_by("pk")],
        "reports": [
            {"name": report.name, "created_at": report.created_at, "closed_at": report.closed_at}
            for report in Report.objects.filter(reporter=user).order_by("pk")
        ],
        "invites": [
            _invite_data(invite)
            for invite in invites.select_related("host", "invitee", "accepted_by").order_by("-pk")
        ],
        "matches": [listing.as_data(match, user.pk) for match in listing.matches_of(user.pk)],
    }
    for extension in extensions.registered:
        data |= extension.export(user)
    return data


def _invite_data(invite: Invite) -> dict[str, Any]:
    other = invite.accepted_by or invite.invitee
    return {
        "code": invite.code,
        "kind": invite.kind,
        "from": str(invite.host),
        "to": str(other) if other else None,
        "created_at": invite.created_at,
        "expires_at": invite.expires_at,
        "cancelled_at": invite.cancelled_at,
        "accepted_at": invite.accepted_at,
        "series": invite.series_id,
    }
