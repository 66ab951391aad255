"""A simulated family's month in real browsers: python -m bench.family_month [--engine NAME]

Four simulated people share a tablet, a phone that cannot reach the .local name, and the owner's
phone, while the laptop restarts and changes its address. Scripts play the cards, and the rest
happens in the browsers. The server's date moves on a day at a time, but theirs does not.
"""

import argparse
import signal
import sys
import time
from contextlib import ExitStack, closing

from bench.family_home import NAME, PORT, Laptop
from bench.family_people import LOCAL, PLAYING, Device, Person
from bench.report import print_table, progress
from tests.phones.browsers import start_browser
from tests.phones.proxy import HANGS, OWN_PATH, Proxy

ENGINES = ("webkit", "firefox", "chromium")
DAYS = 30
MOST_S = 900
FIRST_ADDRESS = "192.168.1.20"
# Before it, even the tablet cannot reach the name, and so it has three players to take along.
NAME_WORKS_ON = 4
NEW_ADDRESSES = {11: "192.168.1.31", 22: "192.168.1.47"}
RESTARTS = (11, 17)
CLEAR_UP = "from lobby.accounts.guests import clear_unused; clear_unused()"


class Month:
    def __init__(self, engine, stack):
        self.laptop = stack.enter_context(closing(Laptop(FIRST_ADDRESS))).launch()
        self.devices = {
            name: self._start_device(engine, stack) for name in ("tablet", "phone", "owner's")
        }
        self.tablet, self.phone, self.owners = self.devices.values()
        self.laptop.wait_until_healthy()
        self.mia = Person("Mia", "purple owl", "en", {"rounds": "1", "jokers": "on"}, True)
        self.leo = Person("Leo", "green frog", "es", {"rounds": "1", "same_rank": "on"}, False)
        self.dana = Person("Dana", "teal whale", "fr", {"rounds": "3"}, True, has_account=True)
        self.omar = Person("Omar", "red fox", "de", {"rounds": "1"}, False, has_account=True)
        self.matches = 0

    def _start_device(self, engine, stack):
        proxy = stack.enter_context(closing(Proxy(self.laptop.port)))
        self.laptop.connect(proxy)
        session, folder = stack.enter_context(start_browser(engine, proxy.server_port))
        device = Device(engine, session, folder, proxy)
        device.home = f"http://{self.laptop.bare_host}"
        session.call("POST", "/url", url=f"{device.home}{OWN_PATH}index.html")
        return device

    def live(self, day):
        self.laptop.set_day(day)
        if day in RESTARTS:
            self.laptop.restart()
        if day == 1:
            self.arrive()
        if day == NAME_WORKS_ON:
            self.move_tablet()
        if day in NEW_ADDRESSES:
            self.change_address(NEW_ADDRESSES[day])
        self.play_daily_deals(day)
        self.play_matches(day)

    def arrive(self):
        tablet, phone, owners = self.tablet, self.phone, self.owners
        owners.proxy.network[f"{NAME}:{PORT}"] = self.laptop.port
        owners.open(link := self.laptop.admin_link())
        owners.wait_for_url(link.replace(owners.home, LOCAL))
        owners.home = LOCAL
        owners.fill("[name=username]", self.omar.name)
        owners.choose_password()
        owners.wait_for_url(f"{LOCAL}/admin/")
        owners.settle_in(self.omar)

        tablet.open_and_stay(f"{tablet.home}/")
        tablet.follow("main a[href='/accounts/nickname/']")
        tablet.fill("[name=nickname]", self.mia.name)
        tablet.follow("main form.panel .primary")
        tablet.settle_in(self.mia)
        tablet.open_players()
        tablet.add_player(self.leo.name)
        tablet.settle_in(self.leo)
        tablet.open_players()
        tablet.add_player(self.dana.name)
        tablet.follow("main a[href^='/accounts/signup/']")
        tablet.press("[name=guest_games][value=keep]")
        tablet.press("[name=remember]")
        tablet.choose_password()
        tablet.follow("[action='/accounts/recovery-code/hide/'] button")
        tablet.settle_in(self.dana)

        def own_code(person):
            tablet.switch_to(person)
            return tablet.show_own_code()

        phone.open_and_stay(f"{phone.home}/")
        self.sign_in_on_phone(own_code)

    def sign_in_on_phone(self, code_for):
        self.phone.use_code(self.leo, code_for(self.leo))
        self.phone.open_players()
        self.phone.use_code(self.dana, code_for(self.dana))

    def move_tablet(self):
        self.tablet.proxy.network[f"{NAME}:{PORT}"] = self.laptop.port
        self.tablet.home = LOCAL
        self.scan_laptops_code()

    def scan_laptops_code(self):
        """With no tap, the tablet is at the name, with everyone on it and the same one playing."""
        tablet = self.tablet
        tablet.open(f"http://{self.laptop.bare_host}/")
        tablet.wait_for_url(f"{LOCAL}/")
        tablet.expect(tablet.playing)
        tablet.open_players()
        assert tablet.players() == ["Mia", "Leo", "Dana"], tablet.players()

    def change_address(self, address):
        self.laptop.change_address(address)
        self.tablet.go("/")
        self.tablet.expect(self.tablet.playing)
        self.scan_laptops_code()

        phone = self.phone
        phone.home = f"http://{self.laptop.bare_host}"
        phone.open_and_stay(f"{phone.home}/")
        assert phone.texts(PLAYING) + phone.players() == [], "A new address has no cookies."
        self.sign_in_on_phone(self.owners.show_code_as_admin)
        # From now on, its requests to the name are not refused, but get no answer.
        phone.proxy.network[f"{NAME}:{PORT}"] = HANGS

    def play_daily_deals(self, day):
        turns = [
            (self.mia, self.tablet, True),
            (self.leo, self.tablet if day % 2 else self.phone, day not in (6, 7, 8)),
            (self.dana, self.phone if day % 2 else self.tablet, day % 5 == 1 or day > 26),
            (self.omar, self.owners, day in (1, 15, 28, 29)),
        ]
        for person, device, plays in turns:
            if plays:
                device.switch_to(person)
                device.clear_daily_deal(self.laptop, day)

    def play_matches(self, day):
        mia, leo, dana, omar = self.mia, self.leo, self.dana, self.omar
        tablet, phone, owners = self.tablet, self.phone, self.owners
        if day % 3 == 2:
            pairs = [
                ((mia, tablet), (leo, phone)),
                ((leo, phone), (dana, tablet)),
                ((dana, phone), (mia, tablet)),
                ((omar, owners), (leo, tablet)),
            ]
            (host, hosts), (friend, friends) = pairs[self.matches % len(pairs)]
            hosts.switch_to(host)
            friends.switch_to(friend)
            hosts.play_friend(self.laptop, friends, to_win=self.matches % 3 > 0)
            self.matches += 1
        if person := {3: mia, 13: leo, 24: mia}.get(day):
            tablet.switch_to(person)
            tablet.play_bot(self.laptop)

    def compare(self):
        """A row for each person on each of their devices, and what did not match the tally."""
        self.laptop.manage("shell", "-c", CLEAR_UP)  # It is hourly, by the real clock.
        people = [(self.mia, self.leo, self.dana), (self.leo, self.dana), (self.omar,)]
        rows, faults = [], []
        for (name, device), own in zip(self.devices.items(), people, strict=True):
            for person in own:
                device.switch_to(person)
                seen = device.read_pages()
                rows.append({"Person": person.name, "Device": name} | seen)
                faults += [
                    f"{person.name}, {name}: {what} is {seen[what]}, not {expected}"
                    for what, expected in person.tally(DAYS).items()
                    if seen[what] != expected
                ]
            faults += [f"{name}: {error}" for error in device.take_errors()]
        return rows, faults


def run(engine):
    """Whether everything matched."""
    began = time.monotonic()
    with ExitStack() as stack:
        month = Month(engine, stack)
        for day in range(1, DAYS + 1):
            progress(f"{engine}: day {day}, after {time.monotonic() - began:.0f} s")
            month.live(day)
        rows, faults = month.compare()
    people = (month.mia, month.leo, month.dana, month.omar)
    print(
        f"{engine}: {DAYS} days in {time.monotonic() - began:.0f} s,",
        f"{sum(len(person.cleared) for person in people)} daily deals,",
        f"{sum(device.switches for device in month.devices.values())} switches,",
        f"{len(faults)} faults\n",
    )
    print_table(list(rows[0]), [row.values() for row in rows])
    for fault in faults:
        print(fault, flush=True)
    return not faults


def _give_up(*_):
    raise SystemExit(f"A month took more than {MOST_S} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", nargs="+", choices=ENGINES, default=ENGINES)
    signal.signal(signal.SIGALRM, _give_up)
    matched = []
    for engine in parser.parse_args().engine:
        signal.alarm(MOST_S)
        matched.append(run(engine))
    sys.exit(not all(matched))


if __name__ == "__main__":
    main()
