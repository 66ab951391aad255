"""Guests: players who have not signed up."""

import secrets

from django.contrib import auth
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from lobby.models import User

ADJECTIVES = "Bold Brave Bright Cheery Clever Daring Jolly Lucky Merry Nimble Sunny Swift Zippy"
ANIMALS = "Badger Falcon Fox Gecko Hare Koala Lynx Otter Owl Panda Puffin Robin Tiger Wombat"


def player_for(request: HttpRequest) -> User:
    """The signed-in user. A visitor becomes a guest."""
    if isinstance(request.user, User):
        return request.user
    guest = create_guest()
    auth.login(request, guest)
    return guest


def create_guest() -> User:
    numbers = 100
    while True:
        name = secrets.choice(ADJECTIVES.split()) + secrets.choice(ANIMALS.split())
        try:
            with transaction.atomic():
                return User.objects.create_user(
                    f"{name}{secrets.randbelow(numbers)}", is_guest=True
                )
        except IntegrityError:
            numbers *= 10
