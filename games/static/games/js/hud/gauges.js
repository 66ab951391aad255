// The live parts around the cards: link quality, the Flip button, the countdown and a stall's clock.

/** @import {State, Wording} from "../lib/types.js" */
import { find, findAll, label, nudge, show, write } from "../lib/dom.js";
import { sound } from "../lib/sound.js";
import { fill, fillUnbroken, milliseconds, secondsUntil } from "../lib/words.js";

// The longest round trip that the server compensates for.
const FAIR_LINK_MS = 300;
// Most requests for a flip are answered at once, and need no clock.
const STALL_WARNING_S = 25;
const LOW_TIME_AWAY_MS = 45_000;
const LINK_TIMES_SHOWN_MS = 4000;

export class Gauges {
  #linksTappedAt = -Infinity;
  #root;
  #opponent;

  /**
   * @param {HTMLElement} root
   * @param {() => string} opponent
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
   * @param {Wording} wording
   */
  render(view, clock, suggestFlip, wording) {
    this.#renderLinks(view);
    this.#renderFlip(view, suggestFlip, wording);
    this.#renderCountdown(view, clock);
    this.#renderStall(view, clock);
    write(find(this.#root, ".time-away"), timeAwayNote(view));
  }

  /** @param {State} view */
  #renderLinks({ seat, links, held, here }) {
    const asked = performance.now() - this.#linksTappedAt < LINK_TIMES_SHOWN_MS;
    const slow = [seat, 1 - seat].map((owner, end) => {
      const link = find(this.#root, `.seat.${end ? "far" : "near"} .link`);
      const ms = here[owner] ? links[owner] : null;
      const bars = ms === null ? 0 : ms > FAIR_LINK_MS ? 1 : ms > FAIR_LINK_MS / 3 ? 2 : 3;
      show(link, ms !== null || !here[owner]);
      link.dataset.bars = String(bars);
      // Translators: Beside the name of a player who is not connected. 8 letters at most.
      const reading = ms === null ? gettext("away") : milliseconds(ms);
      // Translators: The time that a player's connection and screen take together.
      const delay = fill(gettext("Delay: %(ms)s ms"), { ms: ms ?? 0 });
      label(link, ms === null ? gettext("Connection: away") : delay);
      // The limit applies separately to the usual round trip, and to a delay on top of it.
      const isSlow = ms !== null && Math.max(ms - held[owner], held[owner]) > FAIR_LINK_MS;
      write(find(link, "[data-ms]"), asked || (bars < 3 && !isSlow) ? reading : "");
      return isSlow;
    });
    show(find(this.#root, ".slow-link"), slow.includes(true));
  }

  /**
   * @param {State} view
   * @param {boolean} suggested
   * @param {Wording} wording
   */
  #renderFlip({ phase, seat, asked }, suggested, wording) {
    const button = find(this.#root, ".flip");
    const playing = phase === "playing";
    const [mine, theirs] = [playing && asked[seat], playing && asked[1 - seat]];
    const caption =
      (mine || !suggested) && wording.flip ? wording.flip : flipCaption(mine, theirs, suggested);
    write(find(button, ".caption"), fill(caption, { name: this.#opponent() }));
    button.setAttribute("aria-pressed", String(mine));
    button.setAttribute("aria-disabled", String(!playing));
    button.classList.toggle("wanted", !mine && (theirs || suggested));
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  #renderCountdown({ phase, until }, clock) {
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
  #renderStall({ phase, seat, claim, one_match, ends_at }, clock) {
    const banner = find(this.#root, ".stall");
    const stalling = claim?.prize === "round" ? claim : null;
    const seconds = secondsUntil(stalling?.at ?? ends_at ?? Infinity, clock);
    show(banner, phase === "playing" && seconds <= STALL_WARNING_S);
    if (banner.hidden) return;
    const mine = stalling?.seat === seat;
    const warning = one_match ? forfeitWarning(stalling?.seat, seat) : stallWarning(mine, seconds);
    write(find(banner, "p"), fill(warning, { name: this.#opponent() }));
    write(find(banner, "[role=timer]"), seconds ? fill(gettext("%(seconds)s s"), { seconds }) : "");
    find(banner, "button").hidden = one_match || !mine || seconds > 0;
  }
}

/**
 * @param {boolean} mine
 * @param {boolean} theirs
 * @param {boolean} suggested
 */
function flipCaption(mine, theirs, suggested) {
  // Translators: On the Flip button: who has pressed it. Two lines of 12 letters at most.
  if (mine) return theirs ? gettext("You both asked") : gettext("You asked");
  // Translators: On the Flip button. 12 letters at most, besides the name.
  if (theirs) return gettext("%(name)s asked");
  // Translators: On the Flip button. Two lines of 12 letters at most.
  return suggested ? gettext("No card fits") : gettext("when stuck");
}

/**
 * @param {boolean} mine Whether the claim would be this player's.
 * @param {number} seconds
 */
function stallWarning(mine, seconds) {
  if (mine)
    return seconds ? gettext("%(name)s must play or flip") : gettext("%(name)s is out of time");
  // Translators: In a small banner. Keep it short.
  if (seconds) return gettext("Play or flip, or %(name)s can claim the round");
  return gettext("Play or flip! %(name)s can claim the round");
}

/**
 * At a room's table, where the server makes each claim for the player.
 * @param {number | undefined} asker The seat that is waiting for a flip, if one is.
 * @param {number} seat
 */
function forfeitWarning(asker, seat) {
  // Translators: In a small banner. Keep it short.
  if (asker === undefined) return gettext("Play or flip, or the match is called off");
  if (asker === seat) return gettext("%(name)s must play or flip");
  // Translators: In a small banner. Keep it short.
  return gettext("Play or flip, or %(name)s wins");
}

/**
 * For a player who has just come back, and may not have seen the time going.
 * @param {State} view
 */
function timeAwayNote({ phase, seat, away_left }) {
  const mine = away_left[seat];
  if (phase !== "countdown" || mine === null || mine >= LOW_TIME_AWAY_MS) return "";
  const count = Math.floor(mine / 1000);
  if (!count) return gettext("Your time away is used up. Stay at the table!");
  const note = ngettext(
    "You have %(count)s s of time away left in this match.",
    "You have %(count)s s of time away left in this match.",
    count,
  );
  return fillUnbroken(note, { count });
}
