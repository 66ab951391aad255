"""Signed tokens that tell a page's buttons which player they act on.

A name can change hands, and a bare id would let anyone read every name by blocking each id in
turn. A token says who was shown, to whom and under what name.

Anyone can read a token. So one for an alias holds neither the real name nor a readable id.
"""

from django.core.signing import BadSignature, Signer
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import Series
from games.names import FORMER_PLAYER
from lobby.errors import RefusedError
from lobby.models import User
from lobby.moderation.known_players import KnownPlayer, opponent_at

SALT = "lobby.sightings"
"""Tokens on open pages were signed with this, so it cannot follow the module's name."""
GONE = gettext_lazy("That player isn't here any more.")


def token_for(viewer: User, known: KnownPlayer) -> str:
    """It holds no time and nothing random, so an unchanged part of a page is not replaced."""
    if not known.is_alias:
        return _signer(viewer).sign_object({"name": known.name, "player": known.player.pk})
    alias = known.name or FORMER_PLAYER  # A block with an empty alias would show the real name.
    nonce = _digest("nonce", f"{viewer.pk}:{known.player.pk}:{alias}")[:24]
    masked = f"{known.player.pk ^ _mask(nonce):016x}"
    return _signer(viewer).sign_object({"name": alias, "nonce": nonce, "masked": masked})


def token_at(table: Series, viewer: User, opponent: KnownPlayer) -> str:
    """This one follows the seat, which changes hands if a guest signs in to an account."""
    return _signer(viewer).sign_object({"name": opponent.name, "table": table.pk.hex})


def read(viewer: User, token: str) -> KnownPlayer:
    try:
        signed = _signer(viewer).unsign_object(token)
    except BadSignature:
        raise RefusedError(_("That page was out of date. Find the player and try again.")) from None
    if "table" in signed:
        series = Series.objects.filter(pk=signed["table"]).first()
        if series and (opponent := opponent_at(series, viewer)):
            return opponent._replace(name=signed["name"])
    else:
        is_alias = "masked" in signed
        pk = int(signed["masked"], 16) ^ _mask(signed["nonce"]) if is_alias else signed["player"]
        if player := User.objects.filter(pk=pk).first():
            return KnownPlayer(player, signed["name"], is_alias)
    raise RefusedError(GONE)


def _mask(nonce: str) -> int:
    """64 bits that only the server can work out."""
    return int(_digest("mask", nonce)[:16], 16)


def _digest(purpose: str, text: str) -> str:
    return salted_hmac(f"{SALT}.{purpose}", text, algorithm="sha256").hexdigest()


def _signer(viewer: User) -> Signer:
    return Signer(salt=f"{SALT}:{viewer.pk}")
