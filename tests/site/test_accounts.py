from lobby.models import User
from tests.site.conftest import PASSWORD


def test_a_guest_who_signs_up_becomes_the_account(client):
    table = client.post("/play/bot/").url

    client.post("/accounts/signup/", {"username": "mia", "password1": PASSWORD})

    user = User.objects.get()
    assert (user.username, user.is_guest) == ("mia", False)
    assert client.get(table).status_code == 200


def test_signing_in_and_out(client, mia):
    client.post("/accounts/login/", {"login": "Mia ", "password": PASSWORD})
    assert client.get("/").context["user"] == mia.user

    client.post("/accounts/logout/")
    assert client.get("/").context["user"].is_anonymous
