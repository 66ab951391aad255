"""Scripted players who use nothing but the public routes and the socket."""

import asyncio
import contextlib
import json
import secrets
import time

import httpx
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake

from games.rules.round import moves
from games.rules.ruleset import Ruleset
from tests.support.idle_player import IdlePlayer
from tests.support.machine import wait_until

PATIENCE_S = 20
PASSWORD = "correct horse"


class Visitor:
    """One browser's cookies."""

    def __init__(self, url):
        self.url = url
        self.http = httpx.Client(base_url=url, trust_env=False, verify=False, timeout=30)

    def get(self, path):
        return self.http.get(path, headers={"Connection": "close"})

    def post(self, path, **fields):
        if "csrftoken" not in self.http.cookies:
            self.get("/")
        fields["csrfmiddlewaretoken"] = self.http.cookies["csrftoken"]
        return self.http.post(
            path, data=fields, headers={"Connection": "close", "Origin": self.url}
        )

    def go(self, path, **fields):
        """Post a form, and give the path that it redirects to."""
        response = self.post(path, **fields)
        assert response.status_code == 302, response.text.partition("<main")[2]
        return response.headers["location"]

    def sign_up(self):
        """Under a name that nobody else has, which is given."""
        name = f"player{secrets.randbelow(10**9)}"
        self.go("/accounts/signup/", username=name, password1=PASSWORD, guest_games="keep")
        return name

    def matches(self):
        return self.get("/history/export.json").json()["matches"]

    async def sit(self, table, *, url=None, ready=True, kind=None, **options):
        """Open the table's socket, through `url` if that is not the site's own."""
        player = (kind or Player)(await self.open_socket(f"/ws{table}", url=url), **options)
        await player.until(lambda state: True)
        if ready:
            await player.send("ready")
        return player

    def share(self, table):
        """The path of a link to watch this visitor's table."""
        url = httpx.URL(self.post(f"{table}share/").json()["url"])
        return url.raw_path.decode()

    async def watch(self, link, *, url=None):
        """Open a spectator's socket. `link` is the path of the page that would."""
        return Player(await self.open_socket(f"/ws{link}", url=url))

    async def sit_when_possible(self, table, url=None, patience=40):
        """As the page does after a drop: keep trying, and send nothing."""
        async with asyncio.timeout(patience):
            while True:
                with contextlib.suppress(OSError, InvalidHandshake, ConnectionClosed):
                    return await self.sit(table, url=url, ready=False)
                await asyncio.sleep(0.1)

    async def open_socket(self, path, *, url=None, origin=None, **options):
        url = url or self.url
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        return await connect(
            url.replace("http", "ws", 1) + path,
            origin=origin or url,
            additional_headers={"Cookie": cookies},
            proxy=None,
            compression=None,
            ping_interval=None,
            close_timeout=1,
            ssl=httpx.create_ssl_context(verify=False) if url.startswith("https") else None,
            **options,
        )


class Player:
    """One socket. It answers pings and keeps everything that it is sent."""

    def __init__(self, socket, *, pong=True):
        """With `pong="released"`, it answers as the first release's page did, without its time."""
        self.socket = socket
        self.pong = pong
        self.messages = []
        self.state = None
        self.shown_at = self.cards_shown_at = 0.0
        self._shown_clock = self._errors = 0
        self.closed = False
        self._news = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    @property
    def clock(self):
        return self._shown_clock + round((time.monotonic() - self.shown_at) * 1000)

    @property
    def moves(self):
        rules = Ruleset(**self.state.get("rules", {}))
        return moves(self.state["hand"], self.state["piles"], rules)

    def received(self, kind):
        return [message for message in self.messages if message["type"] == kind]

    async def send(self, kind, **fields):
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def play(self, card, pile, **fields):
        aim = {"on": self.state["piles"][pile], "at": self.clock}
        await self.send("play", card=card, pile=pile, **aim | fields)

    async def flip(self):
        await self.send("flip", flips=self.state["flips"], at=self.clock)

    async def wait(self, condition, patience=PATIENCE_S):
        """Until `condition()` gives something true, which is returned."""
        try:
            async with asyncio.timeout(patience):
                while not (result := condition()):
                    if self.closed:
                        raise ConnectionError(f"Closed with {self.socket.close_code}.")
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError as error:
            error.add_note(f"The last state was {self.state}")
            raise
        return result

    async def until(self, condition=lambda state: True, patience=PATIENCE_S, **fields):
        """Until the state on screen meets `condition` and has these fields."""

        def holds():
            state = self.state
            return state and condition(state) and fields.items() <= state.items()

        await self.wait(holds, patience)
        return self.state

    async def next(self, kind, since=0):
        """The first message of this kind, after the first `since` of them."""
        return (await self.wait(lambda: self.received(kind)[since:]))[0]

    async def close_code(self):
        await self.wait(lambda: self.closed)
        return self.socket.close_code

    async def close(self):
        await self.socket.close()
        await self._reader

    async def keep_playing(self, stop, *, cards=True, think=0.0):
        """Play until `stop(state)`. Without `cards`, as an `IdlePlayer`."""
        idle = IdlePlayer()
        while not stop(self.state):
            state, seat, errors = self.state, self.state["seat"], self._errors
            if think and state["phase"] == "playing":
                await asyncio.sleep(think)
                if self.state is not state:
                    continue
            left = state["left"]
            plays = cards or idle.should_play(state["piles"], left[seat], left[1 - seat])
            if state["phase"] == "playing" and plays and self.moves:
                await self.play_and_wait(*self.moves[0])
                continue
            wants_flip = cards or state["asked"][1 - seat]
            if state["phase"] == "playing" and wants_flip and not state["asked"][seat]:
                await self.flip()
            # After an error the request is made again, as a person would who saw Flip pop up.
            await self.wait(lambda old=state, n=errors: self.state is not old or self._errors > n)

    async def play_and_wait(self, card, pile, **fields):
        """The refusal, or None once the card has left the hand or the round is over."""
        refusals, played_in = len(self.received("refused")), _round_of(self.state)
        await self.play(card, pile, **fields)
        await self.wait(
            lambda: (
                card not in self.state["hand"]
                # The server may skip a state, and the next deal may bring the card back.
                or _round_of(self.state) != played_in
                or self.received("refused")[refusals:]
            )
        )
        return next(iter(self.received("refused")[refusals:]), None)

    async def answer_ping(self, number):
        time_ = {"at": self.clock} if self.state and self.pong != "released" else {}
        with contextlib.suppress(ConnectionClosed):
            await self.send("pong", n=number, **time_)

    def note(self, message):
        self.messages.append(message)
        self._errors += message["type"] == "error"
        if message["type"] == "state":
            if not (self.state and only_remeasured(self.state, message)):
                self._shown_clock, self.shown_at = message["clock"], time.monotonic()
            if not self.state or message["piles"] != self.state["piles"]:
                self.cards_shown_at = self.shown_at
            self.state = message

    async def _read(self):
        with contextlib.suppress(ConnectionClosed):
            async for text in self.socket:
                message = json.loads(text)
                self.note(message)
                if message["type"] == "ping" and self.pong:
                    await self.answer_ping(message["n"])
                self._news.set()
                # Messages can come in a batch. Whoever is waiting sees each, not only the last.
                await asyncio.sleep(0)
        self.closed = True
        self._news.set()


def _round_of(state):
    return state["match"], state["round"]


def only_remeasured(before, after):
    """As on the page, a state that shows nothing new leaves the clock for stamps as it is."""
    shown = ("phase", "piles", "hand", "asked")
    same = all(before.get(field) == after.get(field) for field in shown)
    return after["phase"] == "playing" and same


def open_table(url, **options):
    """Two visitors and the path of their table."""
    host, friend = Visitor(url), Visitor(url)
    return host, friend, friend.go(host.go("/play/friend/", **options))


def arrange_table(site, names, back_to, aliases=("Fox", "Owl")):
    """The path of a table of one round between these two accounts, such as a room arranges."""
    script = f"""
from games.rules.ruleset import Ruleset
from games.rules.score import Options
from games.series.opening import arrange_tables
ids = [User.objects.get(username=name).pk for name in {names}]
options = Options(rules=Ruleset(rounds=1))
print(arrange_tables([(ids, {aliases}, options)], {back_to!r})[0].get_absolute_url())
"""
    return site.manage("shell", "-c", script).stdout.split()[-1]


def sign_up_staff(site):
    visitor = Visitor(site.url)
    site.sql(f"UPDATE lobby_user SET is_staff = true WHERE username = '{visitor.sign_up()}'")
    return visitor


async def eventually(condition, what="a condition"):
    """`wait_until`, while the players go on answering pings."""
    return await asyncio.to_thread(wait_until, condition, what, every=0.1)


async def play_until(stop, winner, loser):
    """`winner` plays every card that it can, and `loser` is idle."""
    await asyncio.gather(winner.keep_playing(stop), loser.keep_playing(stop, cards=False))
