"""A player's picture: an animal on a colour. The drawings are in static/lobby/animals."""

from typing import NamedTuple

from django.utils.crypto import salted_hmac
from django.utils.translation import pgettext_lazy

from lobby.names.generated import animal_in
from lobby.names.spelling import plain

ANIMALS = {
    "badger": pgettext_lazy("animal", "Badger"),
    "bear": pgettext_lazy("animal", "Bear"),
    "beaver": pgettext_lazy("animal", "Beaver"),
    "bee": pgettext_lazy("animal", "Bee"),
    "butterfly": pgettext_lazy("animal", "Butterfly"),
    "cat": pgettext_lazy("animal", "Cat"),
    "crab": pgettext_lazy("animal", "Crab"),
    "crocodile": pgettext_lazy("animal", "Crocodile"),
    "dog": pgettext_lazy("animal", "Dog"),
    "dolphin": pgettext_lazy("animal", "Dolphin"),
    "eagle": pgettext_lazy("animal", "Eagle"),
    "elephant": pgettext_lazy("animal", "Elephant"),
    "falcon": pgettext_lazy("animal", "Falcon"),
    "fox": pgettext_lazy("animal", "Fox"),
    "frog": pgettext_lazy("animal", "Frog"),
    "gecko": pgettext_lazy("animal", "Gecko"),
    "giraffe": pgettext_lazy("animal", "Giraffe"),
    "hare": pgettext_lazy("animal", "Hare"),
    "hedgehog": pgettext_lazy("animal", "Hedgehog"),
    "horse": pgettext_lazy("animal", "Horse"),
    "jaguar": pgettext_lazy("animal", "Jaguar"),
    "koala": pgettext_lazy("animal", "Koala"),
    "ladybird": pgettext_lazy("animal", "Ladybird"),
    "lion": pgettext_lazy("animal", "Lion"),
    "lynx": pgettext_lazy("animal", "Lynx"),
    "octopus": pgettext_lazy("animal", "Octopus"),
    "otter": pgettext_lazy("animal", "Otter"),
    "owl": pgettext_lazy("animal", "Owl"),
    "panda": pgettext_lazy("animal", "Panda"),
    "penguin": pgettext_lazy("animal", "Penguin"),
    "puma": pgettext_lazy("animal", "Puma"),
    "robin": pgettext_lazy("animal", "Robin"),
    "tiger": pgettext_lazy("animal", "Tiger"),
    "turtle": pgettext_lazy("animal", "Turtle"),
    "whale": pgettext_lazy("animal", "Whale"),
    "zebra": pgettext_lazy("animal", "Zebra"),
}
COLOURS = {
    "red": pgettext_lazy("colour", "Red"),
    "orange": pgettext_lazy("colour", "Orange"),
    "yellow": pgettext_lazy("colour", "Yellow"),
    "green": pgettext_lazy("colour", "Green"),
    "teal": pgettext_lazy("colour", "Teal"),
    "blue": pgettext_lazy("colour", "Blue"),
    "purple": pgettext_lazy("colour", "Purple"),
    "pink": pgettext_lazy("colour", "Pink"),
}


class Picture(NamedTuple):
    animal: str
    colour: str

    @property
    def file(self) -> str:
        return f"lobby/animals/{self.animal}.svg"


BOT = Picture("robot", "grey")


def first_picture(user_id: int, made_up_name: str = "") -> Picture:
    """Until a player chooses. Those who join one after another get different colours."""
    # A step that shares no factor with their number reaches every animal.
    animal = animal_in(made_up_name) or [*ANIMALS][user_id * 7 % len(ANIMALS)]
    return Picture(animal, [*COLOURS][user_id % len(COLOURS)])


def of_alias(alias: str) -> Picture:
    """It owes nothing to whose alias it is."""
    digest = salted_hmac("picture of an alias", plain(alias), algorithm="sha256").digest()
    return Picture([*ANIMALS][digest[0] % len(ANIMALS)], [*COLOURS][digest[1] % len(COLOURS)])
