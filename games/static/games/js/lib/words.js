// Sentences and numbers in the page's language.

const { lang } = document.documentElement;

/**
 * Puts values in a translated sentence's %(named)s places.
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
  return value.toLocaleString(lang, { minimumFractionDigits: places, maximumFractionDigits: places });
}
