// Sentences and numbers in the page's language.

const { dir, lang } = document.documentElement;

/**
 * Fills a translated sentence's %(named)s placeholders.
 * @param {string} sentence
 * @param {Record<string, string | number>} values
 */
export function fill(sentence, values) {
  return interpolate(sentence, values, true);
}

/**
 * @param {number} value
 * @param {number} places After the decimal point, or comma.
 */
export function decimal(value, places) {
  return value.toLocaleString(lang, {
    minimumFractionDigits: places,
    maximumFractionDigits: places,
  });
}

/**
 * Like `fill`, but no line breaks between a number and its unit.
 * @param {string} sentence
 * @param {Record<string, string | number>} values
 */
export function fillUnbroken(sentence, values) {
  return fill(sentence.replace(/(%\((?:count|seconds|ms)\)s) /, "$1\u00a0"), values);
}

/** @param {number | string} ms */
export function milliseconds(ms) {
  return fill(gettext("%(ms)s ms"), { ms });
}

/** A race is never a tie, even when its margin rounds to nothing. @param {number} ms */
export function raceMargin(ms) {
  return milliseconds(ms || "<1");
}

/**
 * Whole seconds until a time on the table's clock.
 * @param {number} at
 * @param {number} clock
 */
export function secondsUntil(at, clock) {
  return Math.max(0, Math.ceil((at - clock) / 1000));
}

/**
 * Such as 1:05.
 * @param {number} seconds
 */
export function minutesAndSeconds(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * Whether the pair's record says more than this table's series does. After a void, or a change of
 * the bot's level, it can have fewer wins, and the two would seem to disagree.
 * @param {number[] | null | undefined} record
 * @param {number[]} series
 */
export function hasEarlierWins(record, series) {
  const more = series.map((wins, seat) => (record ? record[seat] - wins : 0));
  return Math.min(...more) >= 0 && Math.max(...more) > 0;
}

/**
 * Such as 3–1, with this seat's on the left in any language.
 * @param {number[]} wins
 * @param {number} seat
 */
export function scoreLine(wins, seat) {
  const line = `${wins[seat]}–${wins[1 - seat]}`;
  return dir === "rtl" ? `\u2066${line}\u2069` : line;
}
