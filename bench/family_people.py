"""What a simulated family does on its devices, and the tally of what the site should then show."""

import asyncio
import re
from collections import Counter
from dataclasses import dataclass, field

from bench.family_home import NAME, PORT
from tests.phones.tab import TILES, Tab
from tests.support.machine import wait_until
from tests.support.players import PASSWORD

LOCAL = f"http://{NAME}:{PORT}"
BOT = "bot"
PLAYING = ".site-nav [href^='/accounts/switch/']"
SUBMIT = "main form.panel button.primary"
TERMS = ("rounds", "same_rank", "jokers")
THINK_S = 0.05
"""Two scripts that answer each other any sooner are cut off for flooding."""
_WHO = """playing => {
    const picture = document.querySelector(`${playing} img`);
    const name = document.querySelector(`${playing} .name`)?.textContent ?? "";
    const animal = picture?.src.split("/").pop().split(".")[0];
    return [name, `${picture?.dataset.colour} ${animal}`, document.documentElement.lang];
}"""


@dataclass(eq=False)
class Person:
    name: str
    picture: str
    language: str
    terms: dict[str, str]
    left_handed: bool
    has_account: bool = False
    cleared: set[int] = field(default_factory=set)
    results: Counter = field(default_factory=Counter)  # By opponent, and whether they won.
    has_sat: bool = False
    has_hosted: bool = False

    def streak(self, today):
        day = last = today if today in self.cleared else today - 1
        while day in self.cleared:
            day -= 1
        return last - day

    def tally(self, today):
        """In the shape of `Device.read_pages`."""
        won = sum(count for (_, has_won), count in self.results.items() if has_won)
        return {
            "Streak": self.streak(today),
            "History": f"{won}-{self.results.total() - won}",
            "Head-to-head": _records(self.results),
            "Picture": self.picture,
            "Language": self.language,
            "Last terms": _terms(self.terms),
            "Left-handed": self.left_handed,
        }


class Device(Tab):
    home = ""
    """The origin that its bookmark has."""
    playing = None
    switches = 0

    def go(self, path):
        self.open(self.home + path)

    def texts(self, selector):
        found = self.run("s => [...document.querySelectorAll(s)].map(e => e.textContent)", selector)
        return [_without_bidi_marks(text).strip() for text in found]

    def who(self):
        name, picture, language = self.run(_WHO, PLAYING)
        return _without_bidi_marks(name), picture, language

    def expect(self, person):
        seen, expected = self.who(), (person.name, person.picture, person.language)
        assert seen == expected, f"{seen}, not {expected}, at {self.url}"
        self.playing = person

    def open_players(self):
        self.go("/")
        self.follow(PLAYING)

    def switch_to(self, person):
        if self.playing is not person:
            self.open_players()
            self.follow(f"{TILES}[value={person.name}]")
            self.expect(person)
            self.switches += 1

    def choose_password(self):
        self.fill("[type=password]", PASSWORD)
        self.follow(SUBMIT)

    def settle_in(self, person):
        """A new player picks a picture, and a language unless it is the browser's."""
        self.go("/accounts/picture/")
        for value in person.picture.split():
            self.press(f"label:has([value={value}])")
        self.follow(SUBMIT)
        if person.language != "en":
            self.follow(f"footer button[value={person.language}]")
        self.expect(person)

    def show_own_code(self):
        self.go("/accounts/")
        self.follow("#devices [formaction='/accounts/link/']")
        return self.wait_for(".code")

    def show_code_as_admin(self, person):
        self.go("/admin/lobby/user/")
        self.fill("#searchbar", person.name)
        self.follow("#changelist-search [type=submit]")
        assert len(self.texts("#result_list tbody tr")) == 1
        self.follow("#result_list a[href$='/code/']")
        self.follow(".sign-in-code [type=submit]")
        return self.wait_for(".code")

    def use_code(self, person, code):
        """From a page that offers "I've played here before"."""
        self.follow("a[href='/accounts/link/use/']")
        self.fill("#code", code)
        self.follow(SUBMIT)
        assert person.name in self.wait_for("h1")
        if person.has_account:
            self.press("[name=remember]")
        self.follow(SUBMIT)
        self.expect(person)

    def start_match(self, button, *choices):
        """The terms are chosen only once. After that they are whatever the site remembers."""
        self.go("/")
        if not self.playing.has_hosted:
            self.playing.has_hosted = True
            self.press("#options summary")
            for name, value in self.playing.terms.items():
                option = f"[value='{value}']" if name == "rounds" else ""
                self.press(f"#options label:has([name={name}]{option})")
        for selector in choices:
            self.press(selector)
        self.follow(button)

    def take_seat(self, site):
        """Gives the table's path, and a scripted player's browser to take over there."""
        person = self.playing
        self.wait_for(".table[data-phase]")
        if not person.has_sat:
            person.has_sat = True
            self.press("#rules [data-closes]")
            if person.left_handed:
                self.press("[data-opens=menu]")
                self.press("#menu [data-preference=leftHanded]")
                self.press("#menu [data-closes]")
        return self.url.removeprefix(self.home), self.visitor(site)

    def clear_daily_deal(self, site, today):
        self.go("/daily/")
        self.wait_for(f"#daily [datetime='{site.now.date()}']")
        self.follow("#daily button.primary")
        assert asyncio.run(_play(self.take_seat(site)))
        self.playing.cleared.add(today)
        # The result is saved a moment after the table shows it.
        wait_until(lambda: self.read_streak() == self.playing.streak(today), "the streak")

    def play_bot(self, site):
        # The quickest level, since a flip waits for the bot.
        self.start_match("[formaction='/play/bot/']", "label:has([value=fierce])")
        self.playing.results[BOT, asyncio.run(_play(self.take_seat(site)))] += 1
        self.go("/history/")

    def play_friend(self, site, other, *, to_win):
        self.start_match("#start button.primary")
        code = self.wait_for(".code")
        other.go("/")
        other.fill("#code", code)
        other.follow("#code + button")
        other.follow("form.felt button.primary")
        keen, idle = (self, other) if to_win else (other, self)
        has_won = asyncio.run(_play(keen.take_seat(site), idle.take_seat(site)))
        keen.playing.results[idle.playing.name, has_won] += 1
        idle.playing.results[keen.playing.name, not has_won] += 1
        for device in (self, other):
            device.go("/history/")

    def read_streak(self):
        self.go("/daily/")
        return int(["0", *self.texts(".stats dd")][-1])

    def read_pages(self):
        seen = {"Streak": self.read_streak()}

        self.go("/history/")
        won, lost = (len(self.texts(f".list .badge.{kind}")) for kind in ("good", "bad"))
        seen["History"] = f"{won}-{lost}"
        self.follow("a[href='/history/opponents/']")
        results = Counter()
        for name, text in zip(
            self.texts("main li strong"), self.texts("main li .muted"), strict=True
        ):
            for place, number in enumerate(re.findall(r"\d+", text)):  # Won, lost, won, lost.
                results[BOT if BOT in name.lower() else name, place % 2 == 0] += int(number)
        seen["Head-to-head"] = _records(results)

        self.go("/")
        _, seen["Picture"], seen["Language"] = self.who()
        form = self.run("() => Object.fromEntries(new FormData(document.forms.start))")
        seen["Last terms"] = _terms(form)

        self.go("/daily/")
        self.follow("#daily button.primary")
        self.wait_for(".table[data-phase]")
        self.press("[data-opens=menu]")
        self.wait_for("#menu")
        seen["Left-handed"] = bool(self.texts("[data-preference=leftHanded]:checked"))
        return seen


async def _play(*seats):
    """Plays the table out. The second seat, if any, hardly tries. Says whether the first won."""
    players = [await visitor.sit(table) for table, visitor in seats]

    def is_over(state):
        return state["phase"] == "over"

    keen, *idle = players
    think = THINK_S if idle else 0
    await asyncio.gather(
        keen.keep_playing(is_over, think=think),
        *(player.keep_playing(is_over, cards=False, think=think) for player in idle),
    )
    for player, (_, visitor) in zip(players, seats, strict=True):
        await player.close()
        visitor.http.close()
    return keen.state["result"]["winner"] == keen.state["seat"]


def _records(results):
    names = sorted({name for name, _ in results})
    return ", ".join(f"{name} {results[name, True]}-{results[name, False]}" for name in names)


def _terms(form):
    return ", ".join(f"{name} {form[name]}" for name in TERMS if name in form)


def _without_bidi_marks(text):
    return re.sub("[\u2066-\u2069]", "", text)
