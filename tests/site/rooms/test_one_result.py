"""However a match ends, every place that shows it gives the same result."""

import csv
import importlib
import json
import re
from typing import NamedTuple

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone

from games import events
from games.history import stored_totals
from games.models import Match, Series
from games.results import ratings, rebuilding, records
from games.series import closing
from games.table import commands as c
from games.table.public import public_view
from games.table.state import Phase
from lobby.models import User
from rooms.models import Pairing
from stats.days import everything
from stats.lists import LISTS
from tests.site.conftest import download, without_name_tags
from tests.support.positions import HandDriven

pytestmark = pytest.mark.slow


class Scene:
    """Ann and Bob's best of three, on the real table machine."""

    def __init__(self, evening):
        self.evening, (self.series,) = evening, evening.tables
        self.ann, self.bob = map(self.series.names.index, ("Ann", "Bob"))
        self.game = HandDriven()
        self.game.table = rebuilding.rebuild(
            self.series.pk, round(timezone.now().timestamp() * 1000)
        )
        self.game.now = self.game.table.clock

    def sit(self, *seats):
        for seat in seats:
            self.game.join(seat)
            self.game.do(c.Ready(seat))
        return self

    def under_way(self):
        """Bob leads, so no count of rounds could give it to Ann."""
        self.sit(0, 1).game.win_rounds(self.bob).wait_for(Phase.PLAYING)
        return self.save()

    def save(self):
        records.save(self.series.pk, self.game.table.unsaved)
        events.deliver()
        return self

    def press(self, action, name=None):
        phone = self.evening.phones.get(name, self.evening.host)
        phone.post(f"{self.evening.path}{action}/")

    def press_for_bob(self, action):
        self.press(f"players/{self.evening.member('Bob').pk}/{action}")

    def obey(self):
        if order := closing.close_orders([self.series.pk]).get(str(self.series.pk)):
            self.game.do(order)
        return self.save()


def played(scene):
    scene.under_way().game.win_rounds(scene.ann, scene.ann)


def resigned(scene):
    scene.under_way().game.do(c.Resign(scene.bob))


def dropped_out(scene):
    scene.under_way().game.leave(scene.bob)
    scene.game.wait(60_000)


def never_came(scene):
    scene.sit(scene.ann).game.wait(60_000)


def called_by_the_host(scene):
    scene.sit(scene.ann).evening.sit("Ann")
    scene.evening.wait(14)
    scene.press_for_bob("stop-waiting")


def left(scene):
    scene.under_way().press("leave", "Bob")


def left_before_the_deal(scene):
    scene.sit(scene.ann).press("leave", "Bob")


def removed(scene):
    scene.under_way().press_for_bob("remove")


def banned(scene):
    scene.under_way()
    User.objects.filter(memberships__nickname="Bob").update(is_active=False)


def left_just_after_winning(scene):
    scene.under_way().game.win_rounds(scene.bob)
    scene.press("leave", "Bob")


def ended_early(scene):
    scene.under_way().press("end")


def ended_just_after_the_last_card(scene):
    played(scene)
    scene.press("end")


def closed_by_staff(scene):
    closing.close_table(scene.under_way().series)


def both_dropped_out(scene):
    scene.under_way().game.leave(0)
    scene.game.leave(1)
    scene.game.wait(60_000)


def voided(scene):
    played(scene)
    scene.save().game.wait(60_000)
    ratings.void(scene.save().series.matches.get())


class Story(NamedTuple):
    winner: str | None
    cause: str = ""
    is_walkover: bool = False
    close_reason: str | None = None


STORIES = {
    played: Story("Ann"),
    resigned: Story("Ann", "Bob resigned"),
    dropped_out: Story("Ann", "Claimed by Ann: Bob stayed away"),
    never_came: Story("Ann", "Bob didn", True),
    called_by_the_host: Story("Ann", "Bob didn", True, "no_show"),
    left: Story("Ann", "Bob left the room", close_reason="left"),
    left_before_the_deal: Story("Ann", "Bob didn", True, "left"),
    removed: Story("Ann", "The host removed Bob", close_reason="removed"),
    banned: Story("Ann", "Bob forfeited"),
    left_just_after_winning: Story("Bob", close_reason="left"),
    ended_early: Story(None, "The tournament was ended early", close_reason="ended"),
    ended_just_after_the_last_card: Story("Ann", close_reason="ended"),
    closed_by_staff: Story(None),
    both_dropped_out: Story(None),
    voided: Story(None),
}


def rows(phone, path):
    return list(csv.DictReader(download(phone, path).splitlines()))


def only(winners):
    assert len(winners) <= 1
    return next(iter(winners), None)


def winners_shown(scene):
    """By place. Ann's phone reads them all, since Bob may be shut out."""
    evening, match = scene.evening, Match.objects.get()
    ann, results = evening.phones["Ann"], evening.path + "results/1/"
    for_ann = {"Won": "Ann", "Lost": "Bob"}

    def badge(path):
        found = re.findall(r'class="badge[^"]*">(Won|Lost|Abandoned|Void)<', ann.get(path).text)
        (word,) = found
        return for_ann.get(word)

    def at_table(view):
        winner = view.result and view.result.winner
        return None if winner is None else match.names[winner]

    (own_row,) = rows(ann, "/history/export.csv")
    (data,) = json.loads(download(ann, "/history/export.json"))["matches"]
    (kind,) = stored_totals.totals_of(evening.member("Ann").user_id).kinds
    rebuilt = rebuilding.rebuild(match.series_id, scene.game.table.opened_at + scene.game.now)
    opened = ann.get(match.series.get_absolute_url())
    page = without_name_tags(ann.get(results))
    screen = without_name_tags(Client().get(evening.path + "screen/"))
    shown = {
        "table, later": badge(opened.url) if opened.status_code == 302 else at_table(rebuilt),
        "History": badge("/history/"),
        "match page": badge(match.get_absolute_url()),
        "own CSV": for_ann.get(own_row["result"]),
        "own JSON": None if data["void"] else dict(enumerate(data["players"])).get(data["winner"]),
        "totals": for_ann.get(kind.outcome.title()),
        "state.json": only([name for name, points in evening.points.items() if points]),
        "results page": None
        if ">Void<" in page
        else only(re.findall(r">(\w+)</strong> beat", page)),
        "big screen": only(re.findall(r'row"><img[^>]*>(\w+)</th>\s*<td[^>]*>1/1<', screen)),
        "standings.csv": only(
            [row["name"] for row in rows(ann, results + "standings.csv") if row["won"] == "1"]
        ),
        "matches.csv": only(
            [r["winner"] for r in rows(ann, results + "matches.csv") if r["outcome"] != "voided"]
        ),
    }
    if match.series == scene.series and not match.voided_at:
        shown |= {f"seat {seat}": at_table(scene.game.view(seat)) for seat in (0, 1)}
        shown["spectator"] = at_table(public_view(scene.game.table))
    return shown


@pytest.mark.parametrize("ending", STORIES, ids=lambda ending: ending.__name__)
def test_every_place_tells_the_same_story(open_room, ending):
    evening = open_room("Ann Bob", format="knockout", rounds=3).start()
    scene, story = Scene(evening), STORIES[ending]

    ending(scene)
    scene.obey()
    evening.do("end")

    shown = winners_shown(scene)
    assert shown == dict.fromkeys(shown, story.winner)
    assert scene.game.view().close_reason == story.close_reason
    paths = ["/history/", Match.objects.get().get_absolute_url()]
    for path in paths + [f"{evening.path}results/1/"] * bool(story.winner):
        assert story.cause in without_name_tags(evening.phones["Ann"].get(path))
    in_stats = LISTS["in_tournaments"].rows(everything()).count()
    assert in_stats == bool(story.winner and not story.is_walkover)


def test_a_result_that_comes_after_the_two_were_paired_again_is_void(open_room):
    scene = Scene(open_room("Ann Bob").start())
    scene.sit(scene.ann).game.wait(60_000)
    scene.press("pause")
    scene.press("resume")

    scene.obey()

    assert Match.objects.get().voided_at
    assert (scene.evening.pairs, scene.evening.points) == ({"Ann Bob"}, {"Ann": 0, "Bob": 0})


@pytest.mark.parametrize("ending", [left, left_before_the_deal])
def test_a_walkover_that_an_earlier_release_stored_joins_history(open_room, ending):
    scene = Scene(open_room("Ann Bob", format="knockout", rounds=3).start())
    ending(scene)
    scene.obey()
    Pairing.objects.update(match=None)
    Series.objects.exclude(pk=scene.series.pk).delete()
    Match.objects.update(ending="abandoned", winner=None)
    stored_totals._extend(scene.evening.member("Ann").user_id, until=timezone.now())

    importlib.import_module("rooms.migrations.0004_walkovers_in_history").add_matches(apps, None)

    assert {*winners_shown(scene).values()} == {"Ann"}
