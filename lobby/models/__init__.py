"""Nothing here has a foreign key into `games`, so the two apps migrate apart."""

from lobby.models.devices import Device, SignInCode
from lobby.models.friends import FriendLink, FriendRequest, Friendship
from lobby.models.invites import Invite
from lobby.models.moderation import Block, Report
from lobby.models.push import PushKey, PushSubscription
from lobby.models.traffic import Presence, Tally
from lobby.models.users import User
from lobby.models.welcome import WelcomeLink

__all__ = [
    "Block",
    "Device",
    "FriendLink",
    "FriendRequest",
    "Friendship",
    "Invite",
    "Presence",
    "PushKey",
    "PushSubscription",
    "Report",
    "SignInCode",
    "Tally",
    "User",
    "WelcomeLink",
]
