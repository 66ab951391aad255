import re

import pytest
from django.test import Client

from lobby.models import User
from tests.site.accounts.conftest import boss, guest, who  # noqa: F401

JSON = {"Accept": "application/json"}


class Tablet(Client):
    """A browser that several people share."""

    def add(self, nickname):
        assert self.post("/accounts/switch/new/", {"nickname": nickname}).status_code == 302
        return who(self)

    def sign_in(self, name, **more):
        typed = {"login": name, "password": "correct horse", **more}
        assert self.post("/accounts/login/?another", typed).status_code == 302

    def switch(self, name, **more):
        return self.post("/accounts/switch/", {"name": name, **more})

    def code(self):
        return self.post("/accounts/link/", headers=JSON).json()["code"]

    def use(self, code, **more):
        return self.post("/accounts/link/use/", {"code": code, **more})

    @property
    def names(self):
        return re.findall(
            r'<button[^>]* name="name" value="(.*?)"', self.get("/accounts/switch/").text
        )

    @property
    def user(self):
        return who(self)

    def copy(self, *starts):
        """Another browser, with those of its cookies whose names start so."""
        other = Tablet()
        for name, cookie in self.cookies.items():
            if name.startswith(starts or "") and cookie.value:
                other.cookies[name] = cookie.value
        return other


@pytest.fixture
def tablet():
    """Ann and then Ben have been added, so Ben is playing."""
    tablet = Tablet()
    tablet.add("Ann")
    tablet.add("Ben")
    return tablet


def named(nickname):
    return User.objects.get(nickname=nickname)


def pictures(response, within="main"):
    part = response.text.partition(f"<{within}")[2].partition(f"</{within}>")[0]
    found = re.findall(r'data-colour="(\w+)" (?:src="[^"]*/|data-animal=")(\w+)', part)
    return [(animal, colour) for colour, animal in found]
