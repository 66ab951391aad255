"""A match's terms, times and ending in words. `lib/terms.js` says the same of terms on the page."""

from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from games.bidi import with_names
from games.rules.pairs import Pair
from games.rules.ruleset import STANDARD, Ruleset
from games.rules.score import Options
from games.table.results import CloseReason, Ending


def length(rounds: int) -> str:
    # Translators: How long a match is. The three share a phone's width.
    return {1: _("One round"), 3: _("Best of three"), 6: _("Best of six")}[rounds]


def seconds(number: str) -> str:
    return (_("%(seconds)s s") % {"seconds": number}).replace(" ", "\N{NO-BREAK SPACE}")


def cause(ending: str, reason: str, *, is_walkover: bool) -> str:
    """Why a match was won early, with a place for its `winner` and `loser`."""
    forfeits: dict[str, str] = {
        # Translators: Why a match at a game night ended early. No full stop.
        CloseReason.LEFT: _("{loser} left the room"),
        # Translators: Why a match at a game night ended early. No full stop.
        CloseReason.REMOVED: _("The host removed {loser}"),
    }
    if ending == Ending.FORFEITED and reason in forfeits:
        return forfeits[reason]
    if is_walkover:
        # Translators: Why a match at a game night was won without a round. No full stop.
        return _("{loser} didn’t play")  # noqa: RUF001
    causes: dict[str, str] = {
        # Translators: Why a match ended early. No full stop.
        Ending.RESIGNED: _("{loser} resigned"),
        # Translators: Why a match ended early. No full stop.
        Ending.CLAIMED: _("Claimed by {winner}: {loser} stayed away"),
        # Translators: Lost by staying away, or by having their account closed. No full stop.
        Ending.FORFEITED: _("{loser} forfeited"),
    }
    return causes.get(ending, "")


def why_abandoned(reason: str) -> str:
    # Translators: Why a match at a game night was not finished. No full stop.
    return _("The tournament was ended early") if reason == CloseReason.ENDED else ""


def house_rules(ruleset: Ruleset) -> list[str]:
    """Nothing for the standard rules."""
    described = {
        length(ruleset.rounds): ruleset.rounds != STANDARD.rounds,
        # Translators: A house rule: a card may also go on the same rank, as a 7 on a 7.
        pgettext("house rule", "Doubles"): ruleset.same_rank,
        pgettext("house rule", "Jokers"): ruleset.jokers,
    }
    return [words for words, chosen in described.items() if chosen]


def rules(options: Options) -> list[str]:
    """The options that read the same from either seat."""
    described = {
        _("All six rounds"): options.all_six,
        # Translators: A seventh round is played if each player has won three.
        _("A decider at 3–3"): options.decider,  # noqa: RUF001 (xgettext cannot read \N)
    }
    return house_rules(options.rules) + [words for words, chosen in described.items() if chosen]


def head_start_for(name: str, cards: int) -> str:
    # Translators: That many of this player's cards go to the other, who is the quicker.
    sentence = ngettext(
        "Head start for {name}: {count} card", "Head start for {name}: {count} cards", cards
    )
    return sentence.format(name=name, count=cards)


def head_start(cards: int, other: str = "") -> str:
    """From the side of a reader who takes `cards` more. `other` is a name, if there is one yet."""
    if not (count := abs(cards)):
        return _("No head start")
    if cards < 0:
        sentence = ngettext(
            "Head start for you: {count} card", "Head start for you: {count} cards", count
        )
    elif other:
        return head_start_for(other, count)
    else:
        # Translators: "Them" is your one opponent.
        sentence = ngettext(
            "Head start for them: {count} card", "Head start for them: {count} cards", count
        )
    return sentence.format(count=count)


def terms(options: Options, names: Pair[str]) -> list[str]:
    """A match's terms, from neither player's side."""
    if not options.handicap:
        return rules(options)
    shares = options.shares
    # Translators: Each player's name, and how many cards they start with.
    cards = _("Cards: {first} {first_cards}, {second} {second_cards}").format(
        first=names[0], first_cards=shares[0], second=names[1], second_cards=shares[1]
    )
    ahead = head_start_for(names[options.handicap > 0], abs(options.handicap))
    return [*rules(options), ahead, cards]


def terms_as_html(options: Options, names: Pair[str]) -> list[SafeString]:
    described = terms(options, ("{first}", "{second}"))
    return [with_names(term, first=names[0], second=names[1]) for term in described]


def from_seat(options: Options, seat: int = 0, other: object = None) -> list[SafeString]:
    """As HTML, for the player in `seat`. `other` is their opponent, if they have one yet."""
    described = [escape(term) for term in rules(options)]
    if options.handicap:
        described.append(handicap_from_seat(options.handicap, seat, other))
    return described


def handicap_from_seat(handicap: int, seat: int, other: object) -> SafeString:
    sentence = head_start(-handicap if seat else handicap, "{other}" if other else "")
    return with_names(sentence, other=other)
