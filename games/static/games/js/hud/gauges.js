// The live parts around the cards: link quality, the Flip button, the countdown and a stall's clock.

/** @import {State} from "../lib/types.js" */
import { find, findAll, label, nudge, write } from "../lib/dom.js";
import { sound } from "../lib/sound.js";

// The longest round trip that the server evens out.
const FAIR_LINK_MS = 300;
// Most requests for a flip are answered at once, and need no clock.
const STALL_WARNING_S = 25;
const LOW_TIME_AWAY_MS = 45_000;
const LINK_TIMES_SHOWN_MS = 4000;

/**
 * Whole seconds until a time on the table's clock.
 * @param {number} at
 * @param {number} clock
 */
export function secondsUntil(at, clock) {
  return Math.max(0, Math.ceil((at - clock) / 1000));
}

export class Gauges {
  #linksTappedAt = -Infinity;
  #root;
  #opponent;

  /**
   * @param {HTMLElement} root
   * @param {string} opponent
   */
  constructor(root, opponent) {
    this.#root = root;
    this.#opponent = opponent;
    for (const seat of findAll(root, ".seat")) {
      seat.addEventListener("pointerdown", () => (this.#linksTappedAt = performance.now()));
    }
  }

  /**
   * @param {State} view
   * @param {number} clock
   * @param {boolean} suggestFlip
   */
  draw(view, clock, suggestFlip) {
    this.#drawLinks(view);
    this.#drawFlip(view, suggestFlip);
    this.#drawCountdown(view, clock);
    this.#drawStall(view, clock);
    write(find(this.#root, ".time-away"), timeAwayNote(view));
  }

  /** @param {State} view */
  #drawLinks({ seat, links, held, here }) {
    const asked = performance.now() - this.#linksTappedAt < LINK_TIMES_SHOWN_MS;
    const slow = [seat, 1 - seat].map((owner, end) => {
      const link = find(this.#root, `.seat.${end ? "far" : "near"} .link`);
      const ms = here[owner] ? links[owner] : null;
      const bars = ms === null ? 0 : ms > FAIR_LINK_MS ? 1 : ms > FAIR_LINK_MS / 3 ? 2 : 3;
      link.hidden = ms === null && here[owner];
      link.dataset.bars = String(bars);
      const reading = ms === null ? "away" : `${ms} ms`;
      label(link, `Connection: ${reading}`);
      write(find(link, "[data-ms]"), asked || bars < 3 ? reading : "");
      // The usual round trip is evened out up to the limit, and so is a hold on top of it.
      return ms !== null && Math.max(ms - held[owner], held[owner]) > FAIR_LINK_MS;
    });
    const whose = slow[0]
      ? slow[1]
        ? "Both links are"
        : "Your link is"
      : `${this.#opponent}’s link is`;
    const note = `${whose} slower than the ${FAIR_LINK_MS}\u00a0ms that can be evened out.`;
    write(find(this.#root, ".slow-link"), slow.includes(true) ? note : "");
  }

  /**
   * @param {State} view
   * @param {boolean} suggested
   */
  #drawFlip({ phase, seat, asked }, suggested) {
    const button = find(this.#root, ".flip");
    const playing = phase === "playing";
    const [mine, theirs] = [playing && asked[seat], playing && asked[1 - seat]];
    const askers = mine ? (theirs ? "You both" : "You") : theirs ? this.#opponent : "";
    write(find(button, ".askers"), askers);
    write(find(button, ".caption"), askers ? "asked" : suggested ? "No card fits" : "when stuck");
    button.setAttribute("aria-pressed", String(mine));
    button.setAttribute("aria-disabled", String(!playing));
    button.classList.toggle("wanted", !mine && (theirs || suggested));
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  #drawCountdown({ phase, until }, clock) {
    const dial = find(this.#root, ".countdown");
    const text =
      phase === "countdown" && until !== null
        ? String(Math.max(1, secondsUntil(until, clock)))
        : "";
    if (!write(dial, text) || !text) return;
    sound("tick");
    nudge(dial, ["scale(1.35)", "scale(1)"], { duration: 350 });
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  #drawStall({ phase, seat, claim }, clock) {
    const banner = find(this.#root, ".stall");
    const seconds = claim ? secondsUntil(claim.at, clock) : Infinity;
    banner.hidden = phase !== "playing" || claim?.prize !== "round" || seconds > STALL_WARNING_S;
    if (banner.hidden) return;
    const mine = claim?.seat === seat;
    const name = this.#opponent;
    const running = mine
      ? `${name} must play or flip`
      : `Play or flip, or ${name} can claim the round`;
    const expired = mine ? `${name} is out of time` : `Play or flip! ${name} can claim the round`;
    write(find(banner, "p"), seconds ? running : expired);
    write(find(banner, "[role=timer]"), seconds ? `${seconds} s` : "");
    find(banner, "button").hidden = !mine || seconds > 0;
  }
}

/**
 * For a player who has just come back, and may not have seen the time going.
 * @param {State} view
 */
function timeAwayNote({ phase, seat, away_left }) {
  const mine = away_left[seat];
  if (phase !== "countdown" || mine === null || mine >= LOW_TIME_AWAY_MS) return "";
  const seconds = Math.floor(mine / 1000);
  return seconds
    ? `You have ${seconds}\u00a0s of time away left in this match.`
    : "Your time away is used up. Stay at the table!";
}
