"""What the coach says. A child of eight should understand it, and want to play again."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games import wording
from games.rules.cards import JOKER, Card
from games.templatetags.games import seconds
from practice.coach.report import Finding, Weakness
from practice.coach.tips import Kind, Tip

# The selector keeps a phone from drawing a suit as an emoji.
SUITS = dict(zip("CDHS", (f"{suit}\N{VARIATION SELECTOR-15}" for suit in "♣♦♥♠"), strict=True))


def rank_label(rank: str) -> str:
    """As the card's face has it."""
    return "10" if rank == "T" else rank


def card_label(card: Card) -> str:
    return pgettext("card", "joker") if card[0] == JOKER else rank_label(card[0]) + SUITS[card[1]]


def tip(found: Tip) -> str:
    sentences = {
        # Translators: {cards} and {top} are cards, written as 7♥.
        Kind.NEEDLESS_FLIP: _("You asked for a flip, but you could still play {cards} on {top}."),
        # Translators: {cards} and {top} are cards, written as 7♥. {time} is as 3 s.
        Kind.HESITATION: _("Hard to spot! {cards} fitted on {top}. It was there for {time}."),
        # Translators: {cards} is a list, as 7♥, 8♣, 9♦. {top} is one card.
        Kind.MISSED_RUN: _(
            "There was a run hiding here! Start on {top}, and play these in order: {cards}."
        ),
    }
    cards = ", ".join(map(card_label, found.cards))
    return sentences[found.kind].format(
        cards=cards, top=card_label(found.on), time=wording.seconds(str(round(found.size / 1000)))
    )


def finding(found: Finding | None) -> str:
    if found is None:
        return _("No card slows you down much. Keep it up!")
    sentences = {
        Weakness.ACE_AND_KING: _(
            "Aces and kings take you a little longer. Remember that they go on each other!"
        ),
        # Translators: {rank} is what is printed on the card: 2 to 10, J or Q.
        Weakness.RANK: _("The {rank} takes you a little longer. Look out for it in your hand!"),
        Weakness.FLIP: _(
            "You take a little longer after a flip. While you wait, think which cards you need."
        ),
        Weakness.RUN: _(
            "Runs can make you even quicker. Before you play a card, look for the next one."
        ),
    }
    return sentences[found.weakness].format(rank=rank_label(found.rank))


def trend(change: float | None) -> str:
    if change is None:
        return _("Over many rounds, your pace is about the same.")
    if change > 0:
        return _("You’ve been taking a bit more time lately. That happens to everyone.")  # noqa: RUF001
    # Translators: {time} is as 0.20 s.
    return _("You’re getting quicker: {time} less for each card!").format(time=seconds(change))  # noqa: RUF001
