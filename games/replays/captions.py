"""What a replay says at each step, in the reader's language."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from games.models import Match, Round
from games.rules.cards import JOKERS
from games.rules.log import Asked, Beaten, Entry, Played
from games.rules.pairs import Pair, other
from games.rules.round import Round as Cards
from games.table.results import Ending, WonBy

# A sentence for each, because a card's article and word order differ in other languages.
NAMED_CARD_PLAYS = {
    "AC": _("{name} plays the ace of clubs"),
    "JC": _("{name} plays the jack of clubs"),
    "QC": _("{name} plays the queen of clubs"),
    "KC": _("{name} plays the king of clubs"),
    "AD": _("{name} plays the ace of diamonds"),
    "JD": _("{name} plays the jack of diamonds"),
    "QD": _("{name} plays the queen of diamonds"),
    "KD": _("{name} plays the king of diamonds"),
    "AH": _("{name} plays the ace of hearts"),
    "JH": _("{name} plays the jack of hearts"),
    "QH": _("{name} plays the queen of hearts"),
    "KH": _("{name} plays the king of hearts"),
    "AS": _("{name} plays the ace of spades"),
    "JS": _("{name} plays the jack of spades"),
    "QS": _("{name} plays the queen of spades"),
    "KS": _("{name} plays the king of spades"),
    **dict.fromkeys(JOKERS, _("{name} plays a joker")),
}
NUMBER_CARD_PLAYS = {
    "C": _("{name} plays the {number} of clubs"),
    "D": _("{name} plays the {number} of diamonds"),
    "H": _("{name} plays the {number} of hearts"),
    "S": _("{name} plays the {number} of spades"),
}
ROUND_ENDINGS = {
    WonBy.CARDS: _("{winner} wins the round."),
    WonBy.CLAIM: _("{loser} took too long. {winner} wins the round by a claim."),
}
MATCH_ENDINGS = {
    Ending.PLAYED: _("{winner} wins the match!"),
    Ending.RESIGNED: _("Then {loser} resigned, so {winner} won the match."),
    Ending.CLAIMED: _("Then {loser} stayed away, so {winner} claimed the match."),
    Ending.FORFEITED: _("Then {loser} forfeited, so {winner} won the match."),
}


def step(entry: Entry | None, cards: Cards, names: Pair[str]) -> str:
    """`cards` are as they lie after `entry`. With no entry, they have just been dealt."""
    match entry:
        case Played(seat=seat, card=card):
            sentence = NAMED_CARD_PLAYS.get(card) or NUMBER_CARD_PLAYS[card[1]]
            return sentence.format(name=names[seat], number=card[0].replace("T", "10"))
        case Asked(seat=seat) if cards.asked[seat]:
            return _("{name} asks for a flip").format(name=names[seat])
        case Asked():
            return pgettext("new cards are turned over", "Flip!")
        case Beaten(seat=seat, margin=margin) if margin < 0:
            sentence = _("{name} was first by {ms} ms, but the tap arrived too late")
            return sentence.format(name=names[seat], ms=-margin)
        case Beaten(seat=seat, margin=margin):
            # Translators: The other player reached the same pile that much sooner.
            return _("{name} is beaten by {ms} ms").format(name=names[seat], ms=margin or "<1")
    # Translators: A replay's first step: the cards as they were dealt.
    return str(_("The deal"))


def round_ending(round_: Round, names: Pair[str]) -> str:
    return _with_names(str(ROUND_ENDINGS[WonBy(round_.won_by)]), round_.winner, names)


def match_ending(match: Match, names: Pair[str]) -> str:
    if match.voided_at:
        return str(_("An admin struck this match out."))
    if match.ending == Ending.ABANDONED:
        return str(_("The match was never finished."))
    if match.winner is None:
        return str(_("The match is a draw."))
    return _with_names(str(MATCH_ENDINGS[Ending(match.ending)]), match.winner, names)


def _with_names(sentence: str, winner: int, names: Pair[str]) -> str:
    return sentence.format(winner=names[winner], loser=names[other(winner)])
