import pytest

from games.models import Match, Round, Series
from lobby.models import Invite, User
from tests.site.conftest import Person, played


@pytest.mark.parametrize("model", [User, Invite, Series, Match, Round])
def test_every_record_is_listed_and_opens(model, mia, leo):
    played(mia, leo, 0)
    mia.post("/play/friend/")
    admin = Person("admin", is_staff=True, is_superuser=True)
    listing, row = (
        f"/admin/{model._meta.app_label}/{model._meta.model_name}/",
        model.objects.first(),
    )

    assert f"{listing}{row.pk}/change/" in admin.get(listing).text
    assert admin.get(f"{listing}{row.pk}/change/").status_code == 200
