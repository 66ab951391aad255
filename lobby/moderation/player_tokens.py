"""Signed tokens by which a page's buttons point at a player whose name it shows.

A name can change hands, and a bare id would let anyone read every name by blocking each id in
turn. A token says who was shown, to whom and under what name.

Anyone can read a token. So one for an alias holds neither the real name nor a readable id.
"""

from typing import NamedTuple

from django.core.signing import BadSignature, Signer
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import FORMER_PLAYER, Series
from lobby.errors import RefusedError
from lobby.models import User

GONE = gettext_lazy("That player isn't here any more.")


class Sighting(NamedTuple):
    player: User
    name: str
    """As it was shown."""
    is_alias: bool = False
    """The viewer must learn nothing else about the player."""

    @property
    def alias(self) -> str:
        return self.name if self.is_alias else ""


def opponent_at(series: Series, viewer: User) -> User | None:
    """None for a bot or a former player, and for a viewer with no seat."""
    seat = series.seat_of(viewer.pk)
    return None if seat is None else (series.player_1, series.player_0)[seat]


def seen_at(series: Series, viewer: User) -> Sighting | None:
    """The viewer's opponent, under the name that this table shows."""
    if (player := opponent_at(series, viewer)) is None:
        return None
    return Sighting(player, _name_at(series, player), series.uses_aliases)


def token_for(viewer: User, player: User, table: Series | None = None) -> str:
    """With `table`, it follows the seat, which moves if a guest signs in to an account.

    It holds no time, so a live part that has not changed is not drawn again.
    """
    if table:
        return _signer(viewer).sign_object({"name": _name_at(table, player), "table": table.pk.hex})
    return _signer(viewer).sign_object({"name": str(player), "player": player.pk})


def token_for_alias(viewer: User, player_id: int, alias: str) -> str:
    """For a player whom the viewer knows only as `alias`. It makes no query."""
    alias = alias or FORMER_PLAYER  # A block with an empty alias would show the real name.
    # Derived and not random, so that the token is the same each time.
    nonce = _digest("nonce", f"{viewer.pk}:{player_id}:{alias}")[:24]
    masked = f"{player_id ^ _mask(nonce):016x}"
    return _signer(viewer).sign_object({"name": alias, "nonce": nonce, "masked": masked})


def read(viewer: User, token: str) -> Sighting:
    try:
        signed = _signer(viewer).unsign_object(token)
    except BadSignature:
        raise RefusedError(_("That page was out of date. Find the player and try again.")) from None
    if "table" in signed:
        series = Series.objects.filter(pk=signed["table"]).first()
        player = opponent_at(series, viewer) if series else None
        is_alias = bool(series and series.uses_aliases)
    else:
        is_alias = "masked" in signed
        pk = int(signed["masked"], 16) ^ _mask(signed["nonce"]) if is_alias else signed["player"]
        player = User.objects.filter(pk=pk).first()
    if player is None:
        raise RefusedError(GONE)
    return Sighting(player, signed["name"], is_alias)


def _name_at(table: Series, player: User) -> str:
    if not table.uses_aliases:
        return str(player)
    return table.english_names[table.player_1_id == player.pk]


def _mask(nonce: str) -> int:
    """64 bits that only the server can work out."""
    return int(_digest("mask", nonce)[:16], 16)


def _digest(purpose: str, text: str) -> str:
    return salted_hmac(f"lobby.sightings.{purpose}", text, algorithm="sha256").hexdigest()


def _signer(viewer: User) -> Signer:
    return Signer(salt=f"lobby.sightings:{viewer.pk}")
