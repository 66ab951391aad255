"""What pages call the bots, and a player whose account is gone."""

from django.utils.translation import gettext_lazy, gettext_noop, pgettext_lazy

from games.table.terms import Level

# Translators: Stands in for the name of someone who has deleted their account.
FORMER_PLAYER = gettext_noop("Former player")
FORMER = -1
"""Stands for the id of every deleted player, since they cannot be told apart."""
LEVEL_NAMES = {
    # Translators: The easiest of the bot's five levels, which share a phone's width. It waits for a
    # beginner.
    Level.PATIENT: pgettext_lazy("bot level", "Patient"),
    Level.GENTLE: pgettext_lazy("bot level", "Gentle"),
    Level.CASUAL: pgettext_lazy("bot level", "Casual"),
    Level.QUICK: pgettext_lazy("bot level", "Quick"),
    Level.FIERCE: pgettext_lazy("bot level", "Fierce"),
}
TWIN = "twin"
"""Stands for a level in SQL, when the bot has its opponent's own reaction times."""
# Translators: A bot that plays exactly as fast as its opponent does. Used as a player's name is.
TWIN_NAME = gettext_lazy("Twin bot")
BOT_NAMES = {
    # Translators: Each bot's name is used as a player's is, with no article.
    Level.PATIENT: gettext_lazy("Patient bot"),
    Level.GENTLE: gettext_lazy("Gentle bot"),
    Level.CASUAL: gettext_lazy("Casual bot"),
    Level.QUICK: gettext_lazy("Quick bot"),
    Level.FIERCE: gettext_lazy("Fierce bot"),
}
