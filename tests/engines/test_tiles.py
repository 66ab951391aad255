"""A tile, in each engine."""

from tests.engines.walk import Tile
from tests.phones.phone import SMALL_PHONE, TV
from tests.support.machine import wait_until
from tests.support.players import open_table, sign_up_staff

_MEASURE = """() => {
    const tile = document.querySelector("table-tile");
    const card = tile.querySelector(".card").getBoundingClientRect();
    return [tile.offsetWidth, tile.offsetHeight / tile.offsetWidth, card.width / tile.offsetWidth];
}"""
_COUNT_SOCKETS = """() => {
    window.opened = 0;
    window.WebSocket = new Proxy(WebSocket, {
        construct: (Real, [url]) => (window.opened++, new Real(url)),
    });
}"""
_REDRAW = """async () => {
    const html = await (await fetch(document.URL)).text();
    const parser = new DOMParser();
    const fresh = parser.parseFromString(html, "text/html").querySelector("#tiles");
    document.querySelector("#tiles").replaceChildren(...fresh.childNodes);
    return [document.querySelector("table-tile").dataset.phase, opened];
}"""


def test_a_tile_fills_its_container_and_outlasts_being_drawn_again(engine_site, phone):
    _, _, table = open_table(engine_site.url)
    phone.use_cookies(sign_up_staff(engine_site))
    phone.open(f"/drawn-tiles/?table={table.split('/')[2]}")
    phone.wait_for("table-tile[data-phase=waiting] .tile-comment", "Waiting for both players")

    def has_its_shape(width):
        drawn, height, card = phone.run(_MEASURE)
        return drawn > width - 30 and abs(height - 11 / 18) < 0.01 and abs(card - 3.5 / 18) < 0.01

    for size in (TV, SMALL_PHONE):
        phone.resize(size)
        wait_until(lambda width=size[0]: has_its_shape(width), f"the tile to fill {size}", 20)

    phone.run(_COUNT_SOCKETS)
    assert phone.run(_REDRAW) == ["waiting", 0]


def test_a_tile_shows_the_cards_and_tells_of_a_close_race_as_it_happens(household, phone):
    race = {"winner": 1, "ms": 90, "pile": 0, "at": 1_000}
    phone.use_cookies(household.visitors["admin"])
    script = Tile("race", {"race": race}).visit(phone, household.ids)
    phone.wait_for(".tile-pile[data-card='8S'] [data-face='8S']")
    assert phone.wait_for(".tile-left b") == "11"
    assert phone.run("() => document.querySelector('.tile-comment').textContent") == ""

    race = {"winner": 0, "ms": 23, "pile": 0, "at": 2_000}
    script.update(piles=["7H", "KD"], left=[10, 12], race=race)

    assert phone.wait_for(".tile-comment[data-kind=race]").split() == ["Mia", "by", "23", "ms"]
    phone.wait_for(".tile-pile[data-card='7H'] [data-face='7H']")
    assert phone.wait_for(".tile-left b") == "10"

    script.update(left=[1, 12], race=race | {"ms": 0, "at": 3_000})

    phone.wait_for(".tile-comment[data-kind=race]", "Mia by <1")
    assert phone.wait_for(".tile-left small") == "card left"
