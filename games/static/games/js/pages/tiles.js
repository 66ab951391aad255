// <table-tile>, a small live picture of a table. Its markup is templates/games/watch/tile.html.

/** @import {Card} from "../lib/types.js" */
import { cardFace, cardName } from "../board/cards.js";
import { commentOn } from "../watch/commentary.js";
import { animate, asName, find, findAll, label, write } from "../lib/dom.js";
import { Feed } from "../watch/feed.js";
import { scoreLine } from "../lib/words.js";

const TICK_MS = 200;
const WIDTH_EM = 18;

/**
 * A socket belongs to the table and not to an element, since a [data-live] part that is rendered again
 * has new elements.
 * @type {Map<string, {feed: Feed, tiles: Set<TableTile>}>}
 */
const watched = new Map();

/** @param {string} path */
function watch(path) {
  let entry = watched.get(path);
  if (!entry) {
    /** @type {Set<TableTile>} */
    const tiles = new Set();
    const feed = new Feed(path, () => tiles.forEach((tile) => tile.render(feed)));
    watched.set(path, (entry = { feed, tiles }));
    feed.open();
  }
  return entry;
}

/** Also closes unused feeds. Not when a tile is removed: its replacement comes a moment later. */
function tick() {
  for (const [path, { feed, tiles }] of watched) {
    for (const tile of tiles) tile.render(feed);
    if (tiles.size > 0) continue;
    feed.close();
    watched.delete(path);
  }
}

/**
 * Container query units would do this, but the oldest browsers that Speed runs on lack them.
 * @param {HTMLElement} tile
 */
function scaleToWidth(tile) {
  if (tile.offsetWidth) tile.style.fontSize = `${tile.offsetWidth / WIDTH_EM}px`;
}

const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) scaleToWidth(/** @type {HTMLElement} */ (target));
});

class TableTile extends HTMLElement {
  /** @type {string[]} */
  #names = [];

  connectedCallback() {
    if (!this.isConnected) return;
    this.#names = findAll(this, ".tile-name").map((name) => asName(name.textContent ?? ""));
    const { feed, tiles } = watch(this.dataset.socket ?? "");
    tiles.add(this);
    widths.observe(this, { box: "border-box" });
    this.render(feed);
  }

  disconnectedCallback() {
    widths.unobserve(this);
    watched.get(this.dataset.socket ?? "")?.tiles.delete(this);
  }

  /** @param {Feed} feed */
  render(feed) {
    const { state } = feed;
    const { text, kind = "" } = commentOn(feed, this.#names);
    const comment = find(this, ".tile-comment");
    write(comment, text);
    comment.dataset.kind = kind;
    this.dataset.link = feed.link;
    if (!state) return;

    const inPlay = this.dataset.phase === "playing";
    findAll(this, ".tile-pile").forEach((pile, index) =>
      renderTop(pile, state.piles[index], inPlay),
    );
    findAll(this, ".tile-left").forEach((left, seat) => {
      write(find(left, "b"), state.left[seat]);
      // Translators: Stands under the number.
      write(find(left, "small"), ngettext("card left", "cards left", state.left[seat]));
    });
    findAll(this, ".tile-name").forEach((name, seat) => {
      name.classList.toggle("won", state.result?.winner === seat);
    });
    const hasScore = state.rules.rounds > 1;
    write(find(this, ".tile-score"), hasScore ? scoreLine(state.score, 0) : "");
    this.dataset.phase = state.phase;
  }
}

/**
 * @param {HTMLElement} pile
 * @param {Card | null} card
 * @param {boolean} lands Whether it has just been played.
 */
function renderTop(pile, card, lands) {
  if (pile.dataset.card === (card ?? "")) return;
  pile.dataset.card = card ?? "";
  pile.querySelector("[data-face]")?.remove();
  label(pile, card ? cardName(card) : gettext("Face down"));
  if (!card) return;
  const face = pile.appendChild(cardFace(card));
  face.setAttribute("translate", "no");
  if (lands) animate(face, { transform: ["scale(1.25)", "none"] }, { duration: 180 });
}

customElements.define("table-tile", TableTile);
setInterval(tick, TICK_MS);
