"""What a leader can do for a child, and for nobody else."""

import pytest
from django.test import Client

from lobby.accounts.names import replace_name
from lobby.models import User
from tests.site.conftest import PASSWORD, challenge
from tests.site.groups.conftest import JSON, play, who_is, with_code

POWERS = ["link", "card/replace", "rename", "sign-out", "links-on", "let-go", "delete"]


def sign_up(phone, name):
    form = {"username": name, "password1": PASSWORD, "guest_games": "keep"}
    return phone.post("/accounts/signup/", form)


def assert_no_power_over(club, name):
    for action in POWERS:
        answer = club.do_to(name, action, headers=JSON, name="Zed", password=PASSWORD)
        assert answer.status_code == 403, action
    assert club.leader.get(club.page_of(name) + "data.json").status_code == 403
    assert name not in club.cards()


def test_a_leader_has_no_power_over_an_account_or_a_guest_who_joined(club, mia):
    club.join(mia)
    club.join(Client(), "Gran")

    for name in "mia", "Gran", "Hill":
        assert_no_power_over(club, name)
    assert club.do_to("mia", "ask").status_code == 409
    club.do("members/take-in", child=club.user("Gran").pk)
    club.do("answer", by=club["Gran"], yes="")
    club.do("members/sign-out")

    assert (who_is(mia), who_is(club["Gran"])) == ("mia", "Gran")
    assert not club.user("Gran").in_care


def test_a_leader_has_no_power_over_another_groups_child(club, start_group):
    other = start_group(leader="Park")

    assert other.do(f"members/{club.user('Ann').pk}/link").status_code == 404
    other.do("members/take-in", child=club.user("Ann").pk)
    other.leader.post(other.group.link, {"child": club.user("Ann").pk})

    assert len(other.standings()) == 1


def test_a_new_name_reaches_the_groups_past_evenings_too(club):
    evening = club.night("Ann Bob").start()
    evening.play_out()
    for typed, cause in ("bob", "has that name"), ("<b>", "can only have"), (" ", "Type a name"):
        assert cause in club.do_to("Ann", "rename", name=typed).text

    club.do_to("Ann", "rename", name="  Annie ")

    assert club.points() == {"Annie": 2, "Bob": 0}
    assert "Annie" in club["Bob"].get(evening.path).text
    assert "Annie" in club["Bob"].get("/history/").text


def test_a_child_can_dismiss_the_notice_of_a_name_from_staff(club):
    ann = club["Ann"]
    replace_name(ann.user)
    assert "An admin has changed" in ann.get("/").text

    ann.post("/accounts/nickname/", {"nickname": ""})

    assert "An admin has changed" not in ann.get("/").text


def test_a_leader_downloads_a_childs_data(club):
    club.beat("Ann", "Bob")

    response = club.leader.get(club.page_of("Ann") + "data.json")

    data = response.json()
    assert response["Content-Disposition"] == 'attachment; filename="speed-Ann.json"'
    assert (data["account"]["name"], len(data["matches"])) == ("Ann", 1)
    assert data["groups"][0]["role"] == "child"


def test_a_removed_child_is_still_sheltered_and_comes_back_with_their_points(club):
    card = club.cards()["Ann"]
    club.beat("Ann", "Bob")

    club.do_to("Ann", "remove")
    assert club.points() == {"Bob": 0}
    assert club.user("Ann").is_sheltered
    assert who_is(with_code(card)) is None

    club.do_to("Ann", "let-back")
    assert club.points() == {"Ann": 2, "Bob": 0}


def test_a_deleted_child_leaves_no_name_and_takes_nobodys_points(club):
    ann, page = club["Ann"], club.page_of("Ann")
    club.beat("Bob", "Ann")
    club.night("Ann Cy").start().play_out()
    club.beat("Ann", "Bob")
    club.wait(days=7)

    assert club.do_to("Ann", "delete").status_code == 400
    club.do_to("Ann", "delete", password=PASSWORD)
    club.leader.get(club.path)  # Which shows the message.

    assert who_is(ann) is None
    assert club.points() == {"Bob": 2, "Cy": 0}
    assert club.titles() == [("week", "2027-03-01", ["Former player"])]
    assert club.leader.get(page).status_code == 404
    for path in "", "evenings/", "members/", "results.csv":
        assert b"Ann" not in club.leader.get(club.path + path).getvalue()


def test_a_name_that_was_never_used_is_deleted_without_a_password(club):
    club.do_to("Cy", "delete")

    assert User.objects.filter(in_care=True).count() == 2


def test_a_guest_on_the_leaders_device_is_taken_in_with_their_history(club):
    club.leader.get("/")
    club.leader.post("/accounts/switch/remember/")
    club.leader.post("/accounts/switch/new/", {"nickname": "Wren"})
    club.leader.post("/accounts/switch/", {"name": "Hill"})
    wren = User.objects.get(nickname="Wren")
    play(wren, club.leader.user, 0)

    club.do("members/take-in", child=wren.pk)

    assert club.points() == {"Wren": 2, "Hill": 0}
    assert who_is(with_code(club.cards()["Wren"])) == "Wren"
    assert club.user("Wren").is_sheltered


@pytest.mark.parametrize("agrees", [True, False])
def test_a_guest_who_joined_is_taken_in_only_if_they_agree(club, agrees):
    wren = club.join(Client(), "Wren")
    club.do_to("Wren", "ask")
    assert "look after you?" in wren.get(club.path).text

    club.do("answer", by=wren, **({"yes": ""} if agrees else {}))

    assert "look after you?" not in wren.get(club.path).text
    assert ("Wren" in club.cards()) is agrees


def test_a_child_who_is_let_go_signs_up_and_is_then_out_of_the_leaders_hands(club, outsider):
    ann, card = club["Ann"], club.cards()["Ann"]
    club.beat("Ann", "Bob")
    club.do_to("Ann", "let-go")
    assert "Get an account of your own" in ann.get(club.path).text
    assert ann.post("/play/friend/").status_code == 403

    sign_up(ann, "Annie")

    assert club.points() == {"Annie": 2, "Bob": 0}
    assert who_is(with_code(card)) is None
    assert_no_power_over(club, "Annie")
    assert outsider.post(ann.post("/play/friend/").url).url.startswith("/t/")
    assert club.user("Annie").requests_from_opponents_only


def test_a_child_who_is_let_go_may_sign_in_to_an_account_instead(club, mia):
    club.beat("Ann", "Bob")
    club.do_to("Ann", "let-go")

    form = {"login": "mia", "password": PASSWORD, "guest_games": "keep"}
    club["Ann"].post("/accounts/login/", form)

    assert club.points() == {"mia": 2, "Bob": 0}
    assert_no_power_over(club, "mia")


class TestAChildInTwoGroups:
    @pytest.fixture
    def home(self, club, start_group):
        """Whose leader has brought Wren and Max to the class."""
        home = start_group("Wren Max Tot", leader="Park", name="Home")
        for name in "Wren", "Max":
            home.leader.post(club.group.link, {"child": home.user(name).pk})
        return home

    def test_is_one_player_whose_match_counts_wherever_both_are_members(self, club, home):
        club.beat("Wren", "Max")
        club.beat("Wren", "Ann")

        assert club.points() == {"Wren": 4, "Max": 0, "Ann": 0}
        assert home.points() == {"Wren": 2, "Max": 0}
        assert challenge(home["Wren"], club["Ann"]).status_code == 302
        assert challenge(home["Tot"], club["Ann"]).status_code == 400

    def test_may_do_only_what_both_groups_allow(self, club, home):
        wren = club["Wren"]
        for action in "links-on", "let-go":
            club.do_to("Wren", action)
        assert wren.post("/play/friend/").status_code == sign_up(wren, "Wren").status_code == 403

        home.do_to("Wren", "links-on")

        assert wren.post("/play/friend/").status_code == 302

    def test_cannot_be_deleted_by_one_group_which_loses_all_power_by_removing(self, club, home):
        at_school, at_home = club.cards()["Wren"], home.cards()["Wren"]
        assert club.do_to("Wren", "delete", password=PASSWORD).status_code == 409

        club.do_to("Wren", "remove")

        assert_no_power_over(club, "Wren")
        assert (who_is(with_code(at_school)), who_is(with_code(at_home))) == (None, "Wren")
        assert (
            "has removed" in home.leader.post(club.group.link, {"child": home.user("Wren").pk}).text
        )


def test_only_a_childs_first_group_chooses_their_others_and_can_take_them_out(start_group):
    home, chess = start_group("Zed", "Mum", "Parkers"), start_group("Di", "Coach", "Chess")
    other, zed = start_group("", chess.leader, "Other"), home.user("Zed")
    home.leader.post(chess.group.link, {"child": zed.pk})
    card = chess.cards()["Zed"]

    other.do("members/take-in", child=zed.pk)
    chess.leader.post(other.group.link, {"child": zed.pk})
    assert not other.group.members.filter(user=zed).exists()
    assert chess.do_to("Zed", f"withdraw/{home.group.pk}").status_code == 403
    home.do_to("Zed", "links-on")
    page = home.leader.get(home.page_of("Zed")).text
    assert "Each other group" in page
    assert "You will stop looking after them" in page

    for _double_tap in range(2):
        assert home.do_to("Zed", f"withdraw/{chess.group.pk}").status_code == 302

    assert [each["name"] for each in chess.standings()] == ["Coach", "Di"]
    assert who_is(with_code(card)) is None
    assert "Links are allowed" in home.leader.get(home.page_of("Zed")).text
    assert chess.do_to("Zed", "let-back").status_code == 404
