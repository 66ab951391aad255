"""Random names, for guests and in place of reported ones."""

import re
import secrets

from django.utils import translation
from django.utils.crypto import get_random_string

ADJECTIVES = "Bold Brave Happy Jolly Kind Lucky Merry Speedy Sunny Swift Wise Zippy"
ANIMALS = "Falcon Fox Gecko Hare Koala Lion Lynx Otter Owl Panda Puma Robin Tiger"
# The two words of a made-up name, short enough for a small phone. Each first word must agree with
# each second: Spanish adjectives here have no gender, and French and German animals are masculine.
# Leave out any animal that is also an insult, as zorro, blaireau and Esel are.
NAME_WORDS = {
    "en": (ADJECTIVES, ANIMALS),
    "es": (
        "Búho Castor Delfín Halcón Jaguar Koala León Lince Nutria Panda Puma Tigre",
        "Ágil Alegre Amable Audaz Feliz Fuerte Genial Hábil Leal Veloz",
    ),
    "fr": (
        "Aigle Castor Faucon Hibou Koala Lion Lynx Panda Puma Renard Tigre Zèbre",
        "Agile Futé Habile Hardi Joyeux Malin Rapide Rusé Sage Vif",
    ),
    "de": (
        "Cooler Flinker Froher Kluger Kühner Mutiger Netter Starker Toller Weiser",
        "Dachs Falke Fuchs Igel Koala Löwe Luchs Otter Panda Puma Tiger Uhu",
    ),
}
# Which picture goes with each of those animals.
ANIMAL_WORDS = {
    "badger": "Badger Dachs",
    "beaver": "Castor",
    "dolphin": "Delfín",
    "eagle": "Aigle",
    "falcon": "Falcon Halcón Faucon Falke",
    "fox": "Fox Renard Fuchs",
    "gecko": "Gecko",
    "hare": "Hare",
    "hedgehog": "Igel",
    "jaguar": "Jaguar",
    "koala": "Koala",
    "lion": "Lion León Löwe",
    "lynx": "Lynx Lince Luchs",
    "otter": "Otter Nutria",
    "owl": "Owl Búho Hibou Uhu",
    "panda": "Panda",
    "puma": "Puma",
    "robin": "Robin",
    "tiger": "Tiger Tigre",
    "zebra": "Zèbre",
}
_ANIMAL_OF = {word: animal for animal, words in ANIMAL_WORDS.items() for word in words.split()}
NAME_DIGITS = "1234579"
"""Without 0, 6 and 8, which are in the numbers that have a rude or hateful meaning."""


def made_up_name() -> str:
    """Such as Swift Otter, in the reader's language. It may be taken."""
    words = NAME_WORDS.get(translation.get_language(), NAME_WORDS["en"])
    return " ".join(secrets.choice(choices.split()) for choices in words)


def animal_in(name: str) -> str:
    """The picture for a made-up name, or empty. 0.1.0 wrote those with no spaces."""
    words = re.findall(r"[A-Z][^A-Z\d ]+", name)
    return next((_ANIMAL_OF[word] for word in words if word in _ANIMAL_OF), "")


def with_number(name: str, digits: int) -> str:
    return f"{name} {get_random_string(digits, NAME_DIGITS)}"
