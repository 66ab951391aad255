import pytest
from django.test import Client

from lobby.models import User
from tests.site.conftest import PASSWORD, Person

NEW_PASSWORD = "purple jelly boots"


class Guest(Person):
    def __init__(self):
        Client.__init__(self)
        self.post("/play/friend/")
        self.user = who(self)
        self.user.invites.all().delete()


@pytest.fixture
def guest():
    return Guest()


@pytest.fixture
def boss():
    return Person("boss", is_staff=True, is_superuser=True)


def who(browser):
    """The user that this browser is signed in as, or None."""
    user = browser.get("/accounts/inactive/").context["user"]
    return User.objects.get(pk=user.pk) if user.is_authenticated else None


def phone(**options):
    """A browser that has opened a form, and so has a CSRF cookie."""
    browser = Client(**options)
    browser.get("/accounts/login/")
    return browser


def sign_up(browser, name, **more):
    return browser.post("/accounts/signup/", {"username": name, "password1": PASSWORD, **more})


def sign_in(browser, name, password=PASSWORD, **more):
    return browser.post("/accounts/login/", {"login": name, "password": password, **more})


def problems(response):
    return " ".join(text for texts in response.context["form"].errors.values() for text in texts)


def shown_code(browser):
    return browser.get("/accounts/inactive/").context.get("recovery_code")
