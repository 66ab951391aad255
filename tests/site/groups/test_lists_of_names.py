import pytest

from groups.models import MAX_MEMBERS
from lobby.models import User
from tests.site.conftest import Person, without_name_tags


def children(club):
    return [each.name for each in club.group.members.filter(in_care=True).order_by("pk")]


@pytest.mark.parametrize(
    ("pasted", "names"),
    [
        ("Ann\nBob", "Ann|Bob"),
        ("\ufeff  Ann \r\n\r\n\tBob\t\r\n,,\nMary  Jane\n", "Ann|Bob|Mary Jane"),
        ("Ann, Bob,Cy; Di\tEd", "Ann|Bob|Cy|Di|Ed"),
        ("Name, Ann, Bob", "Ann|Bob"),
        ("Name\nWren\n\nSam\nsam\nAva, Ben\tCleo", "Wren|Sam|sam 2|Ava|Ben|Cleo"),
        ("Ava, Ben\nCleo, Dan", "Ava|Ben|Cleo|Dan"),
        ("Ann,\nBob,\nCy,", "Ann|Bob|Cy"),
        ("1. Ann\n2) Bob\n• Cy\n- Di", "Ann|Bob|Cy|Di"),
        ("First name,Last name\nSam,Baker\nAnn,Lee\nSam,khan", "Sam B|Ann|Sam K"),
        ("First name,Last name\nSam,Baker\nSam,Bell", "Sam Ba|Sam Be"),
        ("First name,Last name\nSam,Baker\nSam,Bakir", "Sam B|Sam B 2"),
        ("Preferred name\tFirst name\tSurname\n\tAva\tLee\nBenny\tBen\tRoux", "Ava|Benny"),
        ("Nickname,Name\n,Ava\nBenny,Ben", "Ava|Benny"),
        ("Child\tParent's first name\nAva\tKaren\nBen\tDave", "Ava|Ben"),
        ("Prénom du parent;Prénom de l'élève\nAnne;Léa", "Léa"),
        ("Surname\tCalled\nJones\tAva\nLee\tBen", "Ava|Ben"),
        ("Student ID\tStudent Last\tStudent First\n7\tLee\tAva", "Ava"),
        ("Learner\tYear\nAva\t4\nSummer\t4\nTotal pupils\t2\n\tAverage\t4", "Ava|Summer"),
        ("Ava\nBen\nTotal: 2", "Ava|Ben"),
        ("Class 4B\nName\nAva\nMary Jane", "Ava|Mary Jane"),
        ("Player 1\nChild 2\nPupil 3", "Player 1|Child 2|Pupil 3"),
        ("Count\nAva\n3\tMedia", "Count|Ava|Media"),
        ("Ava\nName\nBen", "Ava|Ben"),
        ("Pupil\nJones, Sam\nPatel, Priya\nLee, Wren", "Sam|Priya|Wren"),
        ("Name\nSam Jones\nWren Lee\nSam de Vries", "Sam J|Wren|Sam V"),
        ("First name\nMary Jane\nJosé Luis", "Mary Jane|José Luis"),
        ("Class 4B\n\nNo.\tSURNAME\tLegal Forename\n1\tLee\tAnn\n\t\t\n2\t\tBob", "Ann|Bob"),
        ("Name\tAge\nAnn\t8\nName\tAge\nBob\t9", "Ann|Bob"),
        ("Name;Vorname;Klasse\nMüller;Zoë;4b\nYilmaz;Can;4b", "Zoë|Can"),
        ("Nombre completo\nAna Ruiz\nLuis Gil", "Ana|Luis"),
        ("Nom,Prénom\nRoux,Léa", "Léa"),
        ("Apellidos\tNombre\nGarcía Ruiz\tJosé Luis", "José Luis"),
        ('Student\n"Baker, Sam"\n"Khan, Sam"\n"O\'Neil, Ann"', "Sam B|Sam K|Ann"),
        ("Last name, First name\nLee, Ann\nKhan, Bob\nRoux, Cy", "Ann|Bob|Cy"),
        ("Sam\tBaker\nAnn\t\nSam\tKhan", "Sam B|Ann|Sam K"),
        ("1\t4B\tAnn\n2\t4B\tBob", "Ann|Bob"),
        ("Ann,8\nBob,9", "Ann|Bob"),
        ('"Ann\nBob', "Ann|Bob"),
        ("Lian\nIlan\nHill", "Lian|Ilan|Hill 2"),
    ],
)
def test_a_list_is_read_as_it_was_meant(start_group, pasted, names):
    club = start_group()

    assert club.add(pasted).status_code == 302
    assert children(club) == names.split("|")


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        (" \n,\n", "Type at least one name"),
        ("Name", "Type at least one name"),
        ("Ann\n<b>Bob</b>", "“&lt;b&gt;Bob&lt;/b&gt;”: A name can only have"),
        ("Ann\n=1+1x", "A name can only have"),
        ("Ann\nAdmin", "“Admin”: That name looks like someone who runs"),
        ("Ann\n" + "x" * 31, "up to 30 letters"),
        ("Lee, Ann\nKhan, Bob\nRoux, Cy", "could be one child or two"),
        ("\n".join(f"Kid{n}" for n in range(MAX_MEMBERS)), "A group takes 200 members"),
        ("Ann\n" * 20_000, "far too long"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_list_adds_nobody_names_the_cause_and_stays_in_the_box(start_group, pasted, cause):
    club = start_group()

    response = club.add(pasted)

    assert response.status_code == 400
    assert cause in without_name_tags(response)
    assert response.context["form"]["names"].value() == pasted
    assert children(club) == []


def test_pasting_a_list_again_adds_only_those_who_are_new(start_group):
    club = start_group("Sam Sam Hill")

    club.add("sam\nSam\nHill\nZoe\nSam")

    assert children(club) == ["Sam", "Sam 2", "Hill 2", "Zoe", "Sam 3"]
    page = without_name_tags(club.leader.get(club.path + "members/"))
    assert "Here already: sam, Sam 2, Hill 2." in page


def test_a_second_sam_on_the_list_is_never_taken_for_the_first(start_group):
    club, jones, patel = start_group(), "\nSam,Jones", "\nSam,Patel"
    club.add("First name,Last name" + jones)

    refusal = club.add("First name,Last name" + patel + jones)
    assert "Sam is here already, and could be Sam J / Sam P" in without_name_tags(refusal)

    club.do_to("Sam", "rename", name="Sam J")
    for pasted in patel + jones, jones:
        assert club.add("First name,Last name" + pasted).status_code == 302
        assert children(club) == ["Sam J", "Sam P"]


def test_a_removed_child_who_is_still_on_the_list_is_not_added_again(club):
    club.do_to("Ann", "remove")

    club.add("Ann\nBob\nDi")

    assert children(club) == ["Ann", "Bob", "Cy", "Di"]
    page = without_name_tags(club.leader.get(club.path + "members/"))
    assert "Removed earlier, so not added: Ann." in page


def test_the_last_list_can_be_taken_back_except_for_whoever_has_signed_in(club):
    for _double_tap in range(2):
        club.add("Ann\nJones\nDi")
    assert "Di, Jones" in without_name_tags(club.leader.get(club.path + "members/"))
    assert club["Di"]

    for _double_tap in range(2):
        club.do("members/undo")

    assert children(club) == ["Ann", "Bob", "Cy", "Di"]
    assert not User.objects.filter(nickname="Jones").exists()


def test_an_old_page_cannot_take_a_list_back(club):
    club.wait(minutes=11)

    club.do("members/undo")

    assert children(club) == ["Ann", "Bob", "Cy"]


def test_a_child_may_have_an_accounts_name_and_has_no_password_or_email(start_group):
    Person("Sam")

    child = start_group("Sam").user("Sam")

    assert child.is_guest
    assert not child.has_usable_password()
    assert child.email == ""


def test_a_group_takes_two_hundred_with_a_picture_each_and_no_more(start_group, mia):
    club = start_group(" ".join(f"Kid{n}" for n in range(MAX_MEMBERS - 1)))
    pictures = [each.picture for each in User.objects.filter(in_care=True).order_by("pk")]

    assert len(club.standings()) == MAX_MEMBERS
    assert len({*pictures}) == len(pictures)
    assert len({each.animal for each in pictures[:30]}) == 30
    assert "room for 0 more" in club.add("Zoe").text
    assert "room for 0 more" in mia.post(club.group.link).text
