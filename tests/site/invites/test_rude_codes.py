"""No new code spells a rude word, and those that are out still work."""

import pytest
from django.test import Client

from lobby import codes
from lobby.models import Invite
from rooms.models import Room
from rooms.people import access

RUDE = ["FUCKED", "XFVCK7", "7W4TXH", "HF49MM", "PU74XX", "M3RD3H", "XPUT3H", "FYCKHH", "K4CK3H"]


@pytest.mark.slow
@pytest.mark.parametrize("rude", RUDE)
@pytest.mark.parametrize("path", ["/play/friend/", "/rooms/"])
def test_a_rude_code_is_drawn_again(mia, monkeypatch, path, rude):
    drawn, choice = list(rude + "XHWR43"), codes.secrets.choice
    monkeypatch.setattr(
        codes.secrets, "choice", lambda of: drawn.pop(0) if of == codes.ALPHABET else choice(of)
    )

    assert mia.post(path).url.endswith("/XHWR43/")


def test_rude_codes_that_are_out_still_work(mia, leo):
    mia.post("/play/friend/")
    mia.post("/rooms/")
    Invite.objects.update(code=RUDE[0])
    Room.objects.update(code=RUDE[1])

    assert leo.get("/i/", {"code": RUDE[0]}).url == f"/i/{RUDE[0]}/"
    assert leo.get("/i/", {"code": RUDE[1]}).url == f"/r/{RUDE[1]}/"


def test_a_rude_tv_key_is_replaced_and_does_not_open_the_screen(mia, monkeypatch):
    screen = mia.post("/rooms/").url + "screen/"
    Room.objects.update(locked=True)
    rude = access.tv_key(room := Room.objects.get())
    monkeypatch.setattr(access, "is_rude", lambda key: key == rude)

    assert Client().get(screen, {"key": rude}).status_code == 403
    assert Client().get(screen, {"key": access.tv_key(room)}).url == screen
