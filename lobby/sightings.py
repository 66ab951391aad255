"""Signed tokens by which a page's buttons point at a player whose name it shows.

A name can change hands, and a bare id would let anyone read every name by blocking each id in
turn. A token says who was shown, to whom and under what name.
"""

from typing import NamedTuple

from django.core.signing import BadSignature, Signer
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import Series
from lobby.models import User
from lobby.refusals import RefusedError

GONE = gettext_lazy("That player isn't here any more.")


class Sighting(NamedTuple):
    player: User
    name: str
    """As it was shown."""


def opponent_at(series: Series, viewer: User) -> User | None:
    """None for a bot or a former player, and for a viewer with no seat."""
    seat = series.seat_of(viewer.pk)
    return None if seat is None else (series.player_1, series.player_0)[seat]


def token_for(viewer: User, player: User, table: Series | None = None) -> str:
    """With `table`, it follows the seat, which moves if a guest signs in to an account.

    It holds no time, so a live part that has not changed is not drawn again.
    """
    who: dict[str, object] = {"table": table.pk.hex} if table else {"player": player.pk}
    return _signer(viewer).sign_object({"name": str(player), **who})


def read(viewer: User, token: str) -> Sighting:
    try:
        signed = _signer(viewer).unsign_object(token)
    except BadSignature:
        raise RefusedError(_("That page was out of date. Find the player and try again.")) from None
    if "table" in signed:
        series = Series.objects.filter(pk=signed["table"]).first()
        player = opponent_at(series, viewer) if series else None
    else:
        player = User.objects.filter(pk=signed["player"]).first()
    if player is None:
        raise RefusedError(GONE)
    return Sighting(player, signed["name"])


def _signer(viewer: User) -> Signer:
    return Signer(salt=f"lobby.sightings:{viewer.pk}")
