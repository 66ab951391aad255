"""The one invitation that a guest gets to sign up."""

from tests.site.conftest import played
from tests.site.practice.test_daily import finish, set_day  # noqa: F401

INVITATION = "keep your scores safe"


def test_it_comes_once_after_ten_matches(tablet):
    for _ in range(10):
        assert INVITATION not in tablet.get("/").text
        played(tablet, "gentle", 0, 0, 0, 0)
    tablet.get("/", headers={"X-Live": "1"})

    page = tablet.get("/").text

    assert INVITATION in page
    assert "10 matches" in page
    assert INVITATION not in tablet.get("/").text


def test_or_with_a_streak_and_only_for_a_guest(tablet, mia, set_day):  # noqa: F811
    for day in 10, 11:
        assert INVITATION not in tablet.get("/").text
        set_day(day)
        finish(tablet), finish(mia)

    assert "2 days in a row" in tablet.get("/").text
    assert INVITATION not in mia.get("/").text
