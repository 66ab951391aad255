"""The simulated players finish a round whatever the deal, or other tests would fail by chance."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from tests.phones.chromium import sit_together
from tests.phones.thumbs import flip_until_a_card_fits, win_round
from tests.support.game import store_cards
from tests.support.machine import wait_until
from tests.support.positions import position

# The second player holds every six and eight, and can always play, so no hand is drawn again.
BLOCKED = position("7C 7D", "9C | 5C", "6C 8C 6D 8D 6H | 8H 6S 8S", sides="9D 5D | 5H 9H")


def test_a_player_whose_cards_all_wait_on_the_other_hand_still_wins(site, new_phone):
    host, friend = new_phone(), new_phone()
    sit_together(site.url, host, friend)
    table_id = host.page.url.split("/")[-2]
    # Playwright's event loop has this thread.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, store_cards(site, table_id, BLOCKED)).result()
    wait_until(lambda: host.look()["left"] == [2, 8] == friend.look()["left"][::-1])

    assert flip_until_a_card_fits(host, friend) in {"7C", "7D"}
    win_round(host, friend)

    assert host.look()["score"] == "1\u20130"
