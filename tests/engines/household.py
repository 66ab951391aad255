"""Players with something on every page, so that the walk sees no page only empty."""

import asyncio
import json
import re

from tests.phones.thumbs import win_a_round_and_resign
from tests.support.machine import wait_until
from tests.support.players import PASSWORD, Visitor, arrange_table
from tests.support.room_players import play_to_the_end

# The longest name allowed, with nowhere to break it.
LONG_NAME = "MaximilianaWolkenbrandtMommsen"
GROUP, SEASON = "Klassengemeinschaft4bWolkenbrandtschule", "Spring term"
EMAIL = "a.rather.long.address.of.a.parent@example.com"


class Household:
    """`visitors` are the people that a stop can be seen as. `ids` fill in the routes."""

    def __init__(self, site):
        self.site = site
        self.ids = {}
        self.visitors = {name: Visitor(site.url) for name in ("stranger", "guest")}
        member = self._sign_up("member", "Mia", email=EMAIL)
        friend = self._sign_up("friend", LONG_NAME)
        self._sign_up("admin", "Granny")
        site.sql("UPDATE lobby_user SET is_staff = 1, is_superuser = 1 WHERE username = 'Granny'")
        self._make_friends(member, friend)
        self._play_house_rules(member, friend)
        self._play_match(member, friend)
        self._meet_the_coach(member)
        self._hesitate()
        self._invite(member, friend)
        self._miss_each_other(friend)
        self._arrange_table()
        self._forget_password()
        self._open_rooms()
        self._share_devices(friend)
        self._play_daily(member, friend)
        self._start_group(member, friend)
        users = site.sql("SELECT username FROM lobby_user ORDER BY length(username) DESC")
        self.names = [*(name for (name,) in users), "Speed"]
        self.names += [
            "Cy",
            "Di",
            "Ed",
            "Leo",
            *(GROUP, SEASON, "Excel", "CSV"),
            *(code for (code,) in site.sql("SELECT code FROM rooms_room")),
        ]
        for visitor in self.visitors.values():
            visitor.http.cookies.pop("messages", None)  # They are in English.

    def _sign_up(self, who, name, **fields):
        visitor = self.visitors[who] = Visitor(self.site.url)
        visitor.go("/accounts/signup/", username=name, password1=PASSWORD, **fields)
        if who != "friend":  # Who therefore still has the recovery code, or a link to it.
            visitor.go("/accounts/recovery-code/hide/")
        [(self.ids[who],)] = self.site.sql(f"SELECT id FROM lobby_user WHERE username = '{name}'")
        return visitor

    def _make_friends(self, member, friend):
        member.go("/friends/request/", name=LONG_NAME)
        friend.go("/friends/request/", name="Mia")
        self.visitors["admin"].go("/friends/request/", name="Mia")
        friend.go("/friends/block/", name="Granny")

    def _play_house_rules(self, member, friend):
        """So one-sided that a challenge offers to even it up."""
        table = friend.go(member.go("/play/friend/", rounds=3, same_rank="on", jokers="on"))
        asyncio.run(win_a_round_and_resign(member, friend, table))
        wait_until(lambda: "Lost" in member.get("/history/").text, "the match to be saved")

    def _play_match(self, member, friend):
        invite = member.go("/play/friend/")
        table = friend.go(invite)
        asyncio.run(win_a_round_and_resign(member, friend, table))
        wait_until(lambda: member.matches()[0]["ending"], "the match to be saved")
        match = re.search(r"/history/(\d+)/", member.get("/history/").text)[1]
        self.ids |= {"used_code": _key(invite), "table": _key(table), "match": match}
        self.ids["opponent"] = re.search(r"/players/([^/]+)/", member.get(table).text)[1]
        shared = member.get(member.go(f"/history/{match}/1/share/")).text
        self.ids["replay_token"] = re.search(r"/replay/(\w+)", shared)[1]

    def _meet_the_coach(self, member):
        """The first match stands for a long past, with slower rounds than the second."""
        own = f"player_id = {self.ids['member']}"
        rows = f"SELECT id FROM practice_roundsummary WHERE {own} ORDER BY ended_at"
        wait_until(lambda: len(self.site.sql(rows)) == 2, "the rounds to be summarised")
        timings = [
            [(1_900 if rank == "K" else 1_000) + 10 * n, rank, "5", situation]
            for n, situation in enumerate(["flip", "run", "other"] * 6)
            for rank in "A23456789TJQK"
        ]
        self.site.sql(
            f"UPDATE practice_roundsummary SET timings = '{json.dumps(timings)}', jokers = 0,"
            f" same_rank = 0, round_ms = 600000 WHERE id = ({rows} LIMIT 1)"
        )
        self.ids["twin_table"] = _key(member.go("/play/twin/"))

    def _hesitate(self):
        """Five seconds before the match's first card, which gives its page a tip."""
        [(log,)] = self.site.sql(
            f"SELECT log FROM games_round WHERE match_id = {self.ids['match']}"
        )
        log = json.loads(log)
        first = next(n for n, entry in enumerate(log["entries"]) if entry[0] == "play")
        for entry in log["entries"][first:]:
            entry[1] += 5_000
            if entry[0] == "play":
                entry[5] += 5_000
        self.site.sql(
            f"UPDATE games_round SET log = '{json.dumps(log)}', duration_ms = duration_ms + 5000"
            f" WHERE match_id = {self.ids['match']}"
        )

    def _invite(self, member, friend):
        guest = self.visitors["guest"]
        self.ids |= {
            "bot_table": _key(guest.go("/play/bot/")),
            "code": _key(friend.go("/play/friend/", all_six="on", jokers="on", handicap=4)),
            "challenge": _key(friend.go(f"/play/challenge/{self.ids['member']}/")),
        }
        guest.share(f"/t/{self.ids['bot_table']}/")
        self.ids["friend_code"] = re.search(r"/f/(\w+)/", friend.get("/friends/").text)[1]
        self.ids["lapsed"] = lapsed = _key(self.visitors["admin"].go("/play/friend/"))
        self.site.sql(
            "UPDATE lobby_invite SET kind = 'challenge', expires_at = created_at,"
            f" invitee_id = {self.ids['member']} WHERE code = '{lapsed}'"
        )

    def _miss_each_other(self, friend):
        """The guest joins two links while their hosts are away, and one table idles out."""
        guest, link = self.visitors["guest"], friend.go("/play/friend/", handicap=2)
        missed = _key(guest.go(link)).replace("-", "")
        idle = "closed_at = created_at, closed_by = 'idle'"
        self.site.sql(f"UPDATE games_series SET {idle} WHERE id = '{missed}'")
        undealt = guest.go(self.visitors["admin"].go("/play/friend/"))
        self.ids |= {"missed_code": _key(link), "undealt": _key(undealt)}
        self.ids["open_code"] = _key(self.visitors["admin"].go("/play/anyone/", rounds=3))

    def _arrange_table(self):
        """Its way back is a fragment, so its page stays to be measured. It is closed already, or
        it would be a notice on other pages."""
        names = ("Mia", LONG_NAME)
        self.ids["arranged"] = table = _key(arrange_table(self.site, names, "#room", names))
        self.site.sql(
            f"UPDATE games_series SET closed_at = created_at WHERE id = '{table.replace('-', '')}'"
        )

    def _open_rooms(self):
        """Gathering, paused, waiting for players, over, and locked."""
        host, pupil = (
            self.visitors.setdefault(who, Visitor(self.site.url)) for who in ("host", "pupil")
        )
        everything = {"rounds": 3, "jokers": "on", "even_up": "on", "handicap": 3}
        rooms = {
            "gathering": host.go("/rooms/", format="arena", **everything),
            "paused": host.go("/rooms/", format="knockout"),
            "waiting": host.go("/rooms/", format="knockout"),
            "finished": host.go("/rooms/"),
        }
        others = {name: Visitor(self.site.url) for name in ("Leo", "Cy", "Di", "Ed")}
        for name, room in rooms.items():
            self.ids[name] = _key(room)
            pupil.go(room + "join/", nickname=LONG_NAME)
            for nickname, visitor in list(others.items())[: 2 if name == "finished" else None]:
                visitor.go(room + "join/", nickname=nickname)
        self.ids["locked"] = _key(locked := host.go("/rooms/"))
        host.go(locked + "lock/")
        for action in "start/", "pause/":
            host.go(rooms["paused"] + action)
        for name in "waiting", "finished":
            host.go(rooms[name] + "start/")
        self.site.sql("UPDATE rooms_pairing SET created_at = datetime(created_at, '-1 minute')")
        asyncio.run(play_to_the_end(host, rooms["finished"], [pupil, others["Leo"], others["Cy"]]))
        [(self.ids["leo"],)] = self.site.sql(
            "SELECT m.id FROM rooms_member m JOIN rooms_room r ON r.id = room_id "
            f"WHERE nickname = 'Leo' AND code = '{self.ids['gathering']}'"
        )

    def _share_devices(self, friend):
        """A tablet with two guests and an account that it does not remember, and two live codes."""
        tablet = self.visitors["tablet"] = Visitor(self.site.url)
        for nickname in "Ed", "Di":
            tablet.go("/accounts/switch/new/", nickname=nickname)
        tablet.go("/accounts/login/", login=LONG_NAME, password=PASSWORD)
        self.ids["ed"] = re.search(r"/remove/(\d+)/", tablet.get("/accounts/switch/").text)[1]
        for visitor in self.visitors["guest"], friend:
            visitor.go("/accounts/link/")
        self.site.sql("UPDATE lobby_signincode SET expires_at = datetime(expires_at, '+1 day')")
        self.ids["sign_in_code"] = self.site.sql("SELECT code FROM lobby_signincode ORDER BY id")[
            -1
        ][0]

    def _play_daily(self, member, friend):
        """Both clear it at once. The member's ghost is then the friend."""
        tables = {visitor: visitor.go("/play/daily/") for visitor in (member, friend)}
        asyncio.run(_clear(tables))
        finished = "SELECT id FROM practice_run WHERE ms IS NOT NULL ORDER BY id"
        wait_until(lambda: len(self.site.sql(finished)) == 2, "the runs to be saved")
        self.site.sql(f"UPDATE practice_run SET ghost_id = ({finished} DESC LIMIT 1)")
        self.ids |= {"daily_table": _key(tables[member]), "run": self.site.sql(finished)[0][0]}
        [(self.ids["day"],)] = self.site.sql("SELECT day FROM practice_dailydeal")

    def _start_group(self, member, friend):
        """With a past, an open door, and a game night that calls the child."""
        teacher = self._sign_up("teacher", "Hill")
        group = teacher.go("/groups/", name=GROUP)
        teacher.go(group + "members/", names=f"Cy\nDi\nEd\n{LONG_NAME}")
        [(link,)] = self.site.sql("SELECT link_code FROM groups_group")
        for visitor in member, friend, self.visitors["guest"]:
            visitor.go(f"/j/{link}/", nickname="")
        ids = {
            each["name"]: each["id"]
            for each in teacher.get(group + "standings.json").json()["standings"]
        }
        teacher.go(group + "door/open/")
        children = [Visitor(self.site.url) for _ in range(2)]
        for child, name in zip(children, (LONG_NAME, "Cy"), strict=True):
            child.go(f"{group}door/{ids[name]}/")
        room = teacher.go(group + "night/")
        for child in children:
            child.go(group + "night/join/")
        teacher.go(room + "start/")
        asyncio.run(play_to_the_end(teacher, room, children))
        teacher.go(group + "seasons/", name=SEASON, first_day="2020-01-01", last_day="2200-01-01")
        self.site.sql("UPDATE groups_day SET day = date(day, '-40 days') WHERE member_id % 2")
        self.site.sql(
            "UPDATE groups_group SET crowned_until = date(crowned_until, '-41 days'),"
            " created_at = datetime(created_at, '-41 days')"
        )
        night = teacher.go(group + "night/")
        for visitor in member, friend, self.visitors["guest"]:
            visitor.go(group + "night/not-now/")
        teacher.go(f"{group}members/{ids['Cy']}/link/")
        teacher.go(f"{group}members/{ids['Ed']}/remove/")
        teacher.go(teacher.go("/groups/", name="Chess") + "members/take-in/", child=ids["Cy"])
        self.visitors["child"] = children[0]
        self.ids |= {"group": _key(group), "link": link, "night": _key(night), "cy": ids["Cy"]}

    def _forget_password(self):
        Visitor(self.site.url).go("/accounts/password/reset/email/", email=EMAIL)
        link = r"/password/reset/\d+/([\w-]+)/"
        self.ids["token"] = wait_until(lambda: re.search(link, self.site.output), "the email")[1]


def _key(path):
    return path.split("/")[2]


async def _clear(tables):
    players = [await visitor.sit(table) for visitor, table in tables.items()]
    await asyncio.gather(*(each.keep_playing(lambda state: state["result"]) for each in players))
    for player in players:
        await player.close()
