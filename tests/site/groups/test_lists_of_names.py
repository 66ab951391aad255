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
        ("First name,Last name\nSam,Baker\nSam,Bell", "Sam B|Sam B 2"),
        ("Class 4B\n\nNo.\tSURNAME\tLegal Forename\n1\tLee\tAnn\n\t\t\n2\t\tBob", "Ann|Bob"),
        ("Name\tAge\nAnn\t8\nName\tAge\nBob\t9", "Ann|Bob"),
        ("Name;Vorname;Klasse\nMüller;Zoë;4b\nYilmaz;Can;4b", "Zoë|Can"),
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
